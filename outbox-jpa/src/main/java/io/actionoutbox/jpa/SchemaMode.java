package io.actionoutbox.jpa;

/** What the store may do to the database's schema when it opens. */
public enum SchemaMode {
  /** Applies the SQL files that the database lacks. */
  MIGRATE,
  /** Runs no DDL, and fails if the database lacks a SQL file. */
  VALIDATE
}
