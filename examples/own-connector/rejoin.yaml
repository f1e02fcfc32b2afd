name: own-connector

connectors:
  hr:
    kind: csv
    path: hr.csv
    objects:
      person:
        anchor: ID
        project: true
        import: { staffId: ID, name: Name, title: Title, mail: Email }

  helpdesk:
    kind: module
    module: ./helpdesk.ts
    settings:
      url: ${HELPDESK_URL}
    secrets:
      token: ${HELPDESK_TOKEN}
    objects:
      person:
        join:
          - staffId: staffId
          - mail: emails
        provision: true
        export:
          login: { expr: name.login(), unique: true }
          staffId: staffId
          name: name
          title: title
          emails: mail
          status: { value: active }
        deprovision: disable
        disabled: { status: suspended }
