# Files as people and old systems save them. It needs no server.
name: files

connectors:
  staff: # a workbook with a title, real dates, and numbers shown with leading zeros
    kind: xlsx
    path: staff.xlsx
    objects:
      person:
        anchor: Staff No
        project: true
        import: { id: Staff No, cn: Name, start: Start date }

  agency: # saved by a German spreadsheet: semicolons, windows-1252, day first
    kind: csv
    path: agency.csv
    encoding: windows-1252
    trailer: "Anzahl;{count}" # without this last line, the file is not taken to be whole
    objects:
      person:
        anchor: Nr
        project: true
        import:
          id: Nr
          cn: Name
          start: { expr: 'Beginn.parseDate("dd.MM.yyyy")' }

  phones: # one JSON object on each line
    kind: jsonl
    path: phones.jsonl
    objects:
      person:
        anchor: id
        join: [{ id: owner.staffNo }]
        import: { phone: lines.number }

  doors: # a name and a value on each line
    kind: name-value
    path: doors.txt
    objects:
      person:
        anchor: Badge
        join: [{ id: Holder }]
        import: { badge: Badge }

  payroll: # for a program
    kind: fixed-width
    path: payroll.txt
    columns: { ID: 6, Name: 20, Start: 8, Badge: { width: 5, align: right } }
    trailer: "END{count}"
    objects:
      person:
        anchor: ID
        join: [{ id: ID }]
        provision: true
        deprovision: delete
        export:
          ID: id
          Name: cn
          Start: { expr: 'start.formatDate("yyyyMMdd")' }
          Badge: badge

  phonebook: # for people, who keep a column of their own in it
    kind: csv
    path: phonebook.csv
    guard: all # a spreadsheet keeps leading zeros and plus signs
    objects:
      person:
        anchor: ID
        multiValued: { Phone: " / " }
        join: [{ id: ID }]
        provision: true
        deprovision: delete
        export: { ID: id, Name: cn, Phone: phone }
