# An HR export feeds a directory that already has accounts.
# The directory is an LDIF file here, so no server is needed. For a real one, replace its
# `kind` and `path` with:
#   kind: ldap
#   url: ldaps://ldap.example.com
#   bindDn: cn=rejoin,dc=example,dc=com
#   password: ${LDAP_PASSWORD}
name: starter

metaverse:
  person:
    attributes:
      manager: { ref: person }
      phone: { precedence: [directory, hr] } # people keep their own number up to date

connectors:
  hr:
    kind: csv
    path: hr.csv
    objects:
      person:
        anchor: EmployeeID
        project: true
        join:
          - employeeId: EmployeeID
        import:
          employeeId: EmployeeID
          givenName: FirstName
          sn: LastName
          displayName: { expr: 'FirstName + " " + LastName' }
          mail: Email
          title: Title
          department: Department
          phone: Phone
          manager: ManagerID

  directory:
    kind: ldif
    path: directory.ldif
    objects:
      person:
        base: ou=people,dc=example,dc=com
        objectClass: inetOrgPerson
        join: # an account is adopted by its employee number, or else by its address
          - employeeId: employeeNumber
          - mail: mail
        provision: { rdn: uid }
        deprovision: delete
        import:
          phone: telephoneNumber
        export:
          uid: { expr: "(givenName.slice(0, 1) + sn).login()", unique: true }
          cn: displayName
          givenName: givenName
          sn: sn
          mail: mail
          title: title
          departmentNumber: department
          employeeNumber: employeeId
          telephoneNumber: phone
          manager: manager
