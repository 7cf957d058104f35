package io.actionoutbox.shop.catalog;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** The result of one recompute. All are kept, so that the page can show how few there were. */
@Entity
public class Listing {
  @Id private String id = UUID.randomUUID().toString();
  private String text = "";
  private int edits;
  private long computedAt = System.currentTimeMillis();

  protected Listing() {}

  Listing(String text, int edits) {
    this.text = text;
    this.edits = edits;
  }

  public String getId() {
    return id;
  }

  public String getText() {
    return text;
  }

  /** How often the product had been edited by then. */
  public int getEdits() {
    return edits;
  }

  public long getComputedAt() {
    return computedAt;
  }
}
