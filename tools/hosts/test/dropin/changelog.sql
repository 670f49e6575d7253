--liquibase formatted sql

--changeset ada:1
create table person (id int primary key, name varchar(40));
insert into person values (1, 'Ada');
