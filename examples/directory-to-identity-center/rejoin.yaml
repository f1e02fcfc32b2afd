# The people and groups of a directory, kept in AWS IAM Identity Center.
name: directory-to-identity-center

metaverse:
  person:
    attributes:
      manager: { ref: person }
  group:
    attributes:
      members: { ref: [person, group] }

connectors:
  directory:
    kind: ldap
    url: ${DIRECTORY_URL}
    bindDn: ${DIRECTORY_BIND_DN}
    password: ${DIRECTORY_PASSWORD}
    objects:
      person:
        base: ou=people,dc=example,dc=test
        objectClass: inetOrgPerson
        project: true
        import:
          uuid: entryUUID
          mail: { expr: mail } # the first, since Identity Center keeps one
          givenName: givenName
          sn: sn
          manager: manager
          enabled: { expr: 'employeeType != "disabled"' }
      group:
        base: ou=groups,dc=example,dc=test
        objectClass: groupOfNames
        project: true
        import: { uuid: entryUUID, name: cn, members: member }

  aws:
    kind: scim
    profile: identity-center
    url: ${SCIM_URL}
    token: ${SCIM_TOKEN}
    objects:
      person:
        join:
          - uuid: externalId
          - mail: userName # adopts the users who are there already
        provision: true
        deprovision: disable # active: false
        export:
          externalId: uuid
          userName: mail
          email: mail
          givenName: givenName
          familyName: sn
          displayName: { expr: 'givenName + " " + sn' }
          manager: manager
          active: enabled
      group:
        join:
          - uuid: externalId
          - name: displayName
        provision: true
        deprovision: delete
        export:
          externalId: uuid
          displayName: name
          members: members # nested groups are flattened
