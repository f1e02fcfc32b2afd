# HR, a directory and a list of rooms are joined into one tree.
name: meta-view

metaverse:
  person:
    attributes:
      manager: { ref: person }

connectors:
  hr:
    kind: csv
    path: hr.csv
    objects:
      person:
        anchor: Number
        project: true # HR says who is here
        import: # the view shows each attribute under this name
          employeeNumber: Number
          cn: { expr: 'FirstName + " " + LastName' }
          sn: LastName
          title: Title
          manager: ReportsTo

  directory:
    kind: ldap
    url: ${DIRECTORY_URL}
    bindDn: ${DIRECTORY_BIND_DN}
    password: ${DIRECTORY_PASSWORD}
    objects:
      person:
        base: ou=people,dc=example,dc=test
        objectClass: inetOrgPerson
        join: [{ employeeNumber: employeeNumber }]
        import: { uid: uid, mail: mail, telephoneNumber: telephoneNumber }
        export: { telephoneNumber: telephoneNumber } # accepts edits

  rooms:
    kind: csv
    path: rooms.csv
    objects:
      person:
        anchor: Email
        join: [{ mail: Email }] # a key that the directory supplies
        import: { roomNumber: Room }
        export: { Room: roomNumber }

  view:
    kind: ldap
    url: ${VIEW_URL}
    bindDn: ${VIEW_BIND_DN}
    password: ${VIEW_PASSWORD}
    objects:
      person:
        base: ou=view,dc=example,dc=test
        objectClass: inetOrgPerson
        view: { rdn: employeeNumber, edit: [telephoneNumber, roomNumber] }
