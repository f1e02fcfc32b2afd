# A directory that Rejoin cannot reach hands over one export, and then appends its changes to a log.
name: ldif-feed

connectors:
  directory:
    kind: ldif
    feed: true
    snapshot: export.ldif
    path: changes.ldif
    objects:
      person:
        base: ou=people,dc=example,dc=com
        objectClass: inetOrgPerson
        filter: (!(employeeType=robot))
        project: true
        import:
          login: uid
          displayName: cn
          phone: telephoneNumber

  phonebook:
    kind: csv
    path: phonebook.csv
    objects:
      person:
        anchor: Login
        join:
          - login: Login
        provision: true
        deprovision: delete
        export:
          Login: login
          Name: displayName
          Extension: phone
