-- For PostgreSQL. In real life, HR and the application each have a database of their own.

create table employees (
  number integer primary key,
  first_name varchar(80) not null,
  last_name varchar(80) not null,
  department varchar(80),
  last_day date,
  updated_at timestamp not null default current_timestamp
);
create table phones (employee integer not null, phone varchar(30) not null);

insert into employees (number, first_name, last_name, department) values
  (1001, 'Ann', 'Lee', 'Sales'),
  (1002, 'Zoë', 'Müller', 'Research'),
  (1003, 'Ana', 'Reyes', 'Research');
insert into phones values (1001, '+1 555 0100'), (1001, '+1 555 0101');

create table users (id serial primary key, login varchar(40) not null unique, full_name varchar(200));
create table teams (id serial primary key, name varchar(80) not null unique);
create table team_members (
  team_id integer not null references teams (id),
  user_id integer not null references users (id),
  primary key (team_id, user_id)
);

insert into users (login, full_name) values ('admin', 'Built in'), ('areyes', 'A. Reyes');
