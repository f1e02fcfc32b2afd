# Two directories hold the same tree while people move from the old to the new, one at a time.
name: migration
secretKey: ${REJOIN_KEY}

metaverse:
  entry:
    authority: owner # an entry's owner has the say on all of it, the password too
    owner:
      - { when: { filter: (employeeType=migrated) }, connector: new }
      - old
    attributes:
      employeeType: { authority: latest } # the switch itself can be set on either side

connectors:
  old:
    kind: ldap
    url: ${OLD_URL}
    bindDn: ${OLD_BIND_DN}
    password: ${OLD_PASSWORD}
    objects:
      entry:
        base: o=old
        mirror: { secret: [userPassword] } # all entries and attributes, and this password too
        project: true
        provision: true
        deprovision: delete

  new:
    kind: ldap
    url: ${NEW_URL}
    bindDn: ${NEW_BIND_DN}
    password: ${NEW_PASSWORD}
    objects:
      entry:
        base: dc=new,dc=test
        mirror: { secret: [userPassword] }
        project: true
        provision: true
        deprovision: delete
