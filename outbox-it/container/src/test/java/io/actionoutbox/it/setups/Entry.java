package io.actionoutbox.it.setups;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;

/** The business row that is written with each batch of notes. */
@Entity
@Table(name = "entry")
public class Entry {
  static final String CREATE_TABLE = "CREATE TABLE entry (id VARCHAR(255) PRIMARY KEY)";

  @Id String id = UUID.randomUUID().toString();
}
