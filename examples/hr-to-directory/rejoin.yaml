# An HR export drives a directory: joiners, movers, leavers, rehires, and a group per department.
name: hr-to-directory

metaverse:
  person:
    attributes:
      manager: { ref: person }
  group:
    attributes:
      members: { ref: person }
    computed:
      departments: { of: person, by: department, import: { cn: name, members: members } }

connectors:
  hr:
    kind: csv
    path: hr.csv
    objects:
      person:
        anchor: EmployeeID
        project: true
        scope: # each date fires by itself, at midnight where the person works
          import: { from: FirstDay, until: LastDay, zone: TimeZone }
        import:
          employeeId: EmployeeID
          givenName: FirstName
          sn: LastName
          title: Title
          department: Department
          manager: ManagerID

  directory:
    kind: ldap
    url: ${LDAP_URL}
    bindDn: ${LDAP_BIND_DN}
    password: ${LDAP_PASSWORD}
    objects:
      person:
        base: ou=people,${LDAP_SUFFIX}
        objectClass: inetOrgPerson
        join:
          - employeeId: employeeNumber
        provision: { rdn: uid }
        deprovision: disable
        disabled: { employeeType: former } # use what locks an account on your server
        deleteAfter: 90d
        export:
          uid: { expr: "(givenName.slice(0, 1) + sn).login()", unique: true }
          cn: { expr: 'givenName + " " + sn' }
          givenName: givenName
          sn: sn
          title: title
          employeeNumber: employeeId
          manager: manager
      group:
        base: ou=groups,${LDAP_SUFFIX}
        objectClass: groupOfNames
        join:
          - cn: cn
        provision: { rdn: cn }
        deprovision: delete
        export:
          cn: cn
          member: { from: members, keepUnmanaged: true } # service accounts stay
