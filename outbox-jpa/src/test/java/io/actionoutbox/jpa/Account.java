package io.actionoutbox.jpa;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** An entity of the application. */
@Entity
@Table(name = "account")
public class Account {
  static final String DDL = "create table account (id bigint primary key, holder varchar(100))";

  @Id
  @Column(name = "id")
  long id;

  @Column(name = "holder")
  String holder;

  protected Account() {}

  Account(long id, String holder) {
    this.id = id;
    this.holder = holder;
  }
}
