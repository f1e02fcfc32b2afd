# An HR table drives a directory, and an application's users and teams.
name: hr-database

metaverse:
  group:
    attributes:
      members: { ref: person }
    computed:
      departments: { of: person, by: department, import: { name: name, members: members } }

connectors:
  hr:
    kind: sql
    url: ${HR_URL}
    password: ${HR_PASSWORD}
    objects:
      person:
        table: employees
        anchor: number
        changes: { column: updated_at }
        children:
          phones: { table: phones, key: employee, value: phone }
        project: true
        scope:
          import: { until: last_day }
        import:
          employeeId: number
          givenName: first_name
          sn: last_name
          department: department
          phones: phones

  directory:
    kind: ldif # or ldap, with the same objects
    path: directory.ldif
    objects:
      person:
        base: ou=people,dc=example,dc=com
        objectClass: inetOrgPerson
        join:
          - employeeId: employeeNumber
        provision: { rdn: uid }
        deprovision: delete
        import:
          login: uid
        export:
          uid: { expr: "(givenName.slice(0, 1) + sn).login()", unique: true }
          cn: { expr: 'givenName + " " + sn' }
          sn: sn
          employeeNumber: employeeId
          telephoneNumber: phones

  app:
    kind: sql
    url: ${APP_URL}
    password: ${APP_PASSWORD}
    objects:
      person:
        table: users
        anchor: id # the database counts it
        join:
          - login: login
        scope:
          export: 'login != ""' # waits for the directory to choose one
        provision: true
        deprovision: delete
        export:
          login: login
          full_name: { expr: 'givenName + " " + sn' }
      group:
        table: teams
        anchor: id
        children:
          members: { table: team_members, key: team_id, value: user_id }
        join:
          - name: name
        provision: true
        deprovision: keep
        export:
          name: name
          members: members
