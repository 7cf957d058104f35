package io.actionoutbox.shop.partners;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.UUID;

/** Another shop that shows our listings. */
@Entity
public class Partner {
  @Id private String id = UUID.randomUUID().toString();
  private String url = "";
  private String secret = "";

  protected Partner() {}

  Partner(String url) {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    this.url = url;
    this.secret = "whsec_" + Base64.getEncoder().encodeToString(key);
  }

  String url() {
    return url;
  }

  String secret() {
    return secret;
  }
}
