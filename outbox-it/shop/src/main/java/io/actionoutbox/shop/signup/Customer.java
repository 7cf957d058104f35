package io.actionoutbox.shop.signup;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** Someone who has signed up. */
@Entity
public class Customer {
  @Id private String id = UUID.randomUUID().toString();
  private String name = "";
  private String email = "";

  protected Customer() {}

  Customer(String name, String email) {
    this.name = name;
    this.email = email;
  }

  Welcome welcome() {
    return new Welcome(id, name, email);
  }
}
