package dev.belfry.sample;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** A line of the ledger. */
@Entity
public class Entry {
  @Id private UUID id = UUID.randomUUID();
  private String text = "";

  protected Entry() {}

  Entry(String text) {
    this.text = text;
  }
}
