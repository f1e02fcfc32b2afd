# Two companies each see the other's people as contacts.
name: address-book

connectors:
  acme:
    kind: ldap
    url: ${ACME_URL}
    bindDn: ${ACME_BIND_DN}
    password: ${ACME_PASSWORD}
    objects:
      person: # only these are read, so a contact is never sent back
        base: ou=people,o=acme,dc=example,dc=test
        objectClass: inetOrgPerson
        project: true
        import: &card { uid: uid, cn: cn, sn: sn, mail: mail, phone: telephoneNumber }
      contact:
        type: person
        base: ou=contacts,o=acme,dc=example,dc=test
        objectClass: inetOrgPerson
        scope: { export: owner() != "acme" }
        join: [{ mail: mail }] # adopts a contact that someone made by hand
        provision: { rdn: uid }
        deprovision: delete
        export: &contact
          uid: uid
          cn: cn
          sn: sn
          telephoneNumber: phone
          mail: { from: mail, merge: true } # addresses that are added here stay

  globex:
    kind: ldap
    url: ${GLOBEX_URL}
    bindDn: ${GLOBEX_BIND_DN}
    password: ${GLOBEX_PASSWORD}
    objects:
      person:
        base: ou=people,o=globex,dc=example,dc=test
        objectClass: inetOrgPerson
        project: true
        import: *card
      contact:
        type: person
        base: ou=contacts,o=globex,dc=example,dc=test
        objectClass: inetOrgPerson
        scope: { export: owner() != "globex" }
        join: [{ mail: mail }]
        provision: { rdn: uid }
        deprovision: delete
        export: *contact
