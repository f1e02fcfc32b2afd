# An HR export drives Active Directory: accounts with a first password, department OUs and groups.
name: hr-to-active-directory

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
        scope:
          import: { from: FirstDay, until: LastDay }
        import:
          employeeId: EmployeeID
          givenName: FirstName
          sn: LastName
          title: Title
          department: Department
          manager: ManagerID
          mobile: Mobile

  ad:
    kind: ldap
    url: ${AD_URL}
    caFile: ${AD_CA_FILE}
    bindDn: ${AD_BIND_DN}
    password: ${AD_PASSWORD}
    passwordHook: ${PASSWORD_HOOK} # is posted each first password, and tells the person
    objects:
      person:
        base: OU=Staff,${AD_ROOT}
        objectClass: user
        filter: (objectCategory=person)
        join:
          - employeeId: employeeID
        provision:
          rdn: cn
          parent: { expr: '"OU=" + department + ",OU=Staff,${AD_ROOT}"' }
          createParents: true
        firstPassword: { send: [userPrincipalName, mobile, manager.mail] }
        deprovision: disable
        disabledUnder: OU=Leavers,OU=Staff,${AD_ROOT}
        let:
          login: { expr: '(givenName + "." + sn).samAccountName()' }
          fullName: { expr: '(givenName + " " + sn).trim()' }
        export:
          sAMAccountName: { expr: login, unique: true }
          userPrincipalName: { expr: 'login + "@${AD_DOMAIN}"', sameSuffixAs: sAMAccountName }
          mail: { expr: 'login + "@${AD_DOMAIN}"', sameSuffixAs: sAMAccountName }
          cn: { expr: fullName, uniqueIn: parent, maxLength: 64 }
          displayName: { expr: fullName }
          givenName: givenName
          sn: sn
          title: title
          department: department
          mobile: mobile
          employeeID: employeeId
          manager: manager
      group:
        base: OU=Groups,${AD_ROOT}
        objectClass: group
        join:
          - cn: cn
        provision: { rdn: cn, createParents: true }
        deprovision: keep # a new group of the same name would have another SID
        export:
          cn: cn
          sAMAccountName: { expr: '("dept-" + cn).samAccountName()', unique: true }
          member: { from: members, keepUnmanaged: true }
