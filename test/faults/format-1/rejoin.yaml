name: format-1
announce: { webhook: "${WEBHOOK}" }

metaverse:
  person:
    attributes:
      manager: { ref: person }
  group:
    attributes:
      members: { ref: person }

connectors:
  hr:
    kind: csv
    path: hr.csv
    brake: { gone: 1 }
    objects:
      person:
        anchor: Id
        project: true
        scope: { import: { until: LastDay } }
        import: { id: Id, givenName: First, sn: Last, title: Title, manager: Manager }

  teams:
    kind: ldif
    feed: true
    snapshot: teams.ldif
    path: changes.ldif
    objects:
      person:
        base: ou=people,dc=teams
        objectClass: inetOrgPerson
        join: [{ id: uid }]
        import: { room: roomNumber }
      group:
        base: ou=groups,dc=teams
        objectClass: groupOfNames
        project: true
        import: { cn: cn, members: member }

  directory:
    kind: ldif
    path: directory.ldif
    objects:
      person:
        base: ou=people,dc=example
        objectClass: inetOrgPerson
        join: [{ id: employeeNumber }]
        provision: { rdn: uid }
        deprovision: disable
        disabled: { employeeType: former }
        deleteAfter: 30d
        export:
          uid: { expr: "(givenName.slice(0, 1) + sn).login()", unique: true }
          cn: { expr: 'givenName + " " + sn' }
          sn: sn
          title: title
          roomNumber: room
          employeeNumber: id
          manager: manager
        rules:
          - on: export
            when: 'title == "Chief" && changed("title")'
            approval: { by: dana }
      group:
        base: ou=groups,dc=example
        objectClass: groupOfNames
        provision: { rdn: cn }
        deprovision: delete
        export: { cn: cn, member: members }

  badges:
    kind: csv
    path: badges.csv
    objects:
      person:
        anchor: Holder
        provision: true
        deprovision: delete
        export: { Holder: id, Name: sn }

  canteen:
    kind: csv
    path: canteen.csv
    objects:
      person:
        anchor: Id
        join: [{ id: Id }]
        import: { diet: Diet }

  doors:
    kind: module
    module: ./doors.mjs
    objects:
      person:
        scope: { export: 'id == "10"' }
        join: [{ id: id }]
        provision: true
        deprovision: delete
        export: { id: { from: id, once: true } }
