package dev.belfry.sample;

import jakarta.persistence.EntityManager;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Records what the jobs do. */
@Service
@Transactional
public class Ledger {
  private final EntityManager entities;

  Ledger(EntityManager entities) {
    this.entities = entities;
  }

  public void post(String text) {
    entities.persist(new Entry(text));
  }

  /** Counts the entries that start with this text. */
  public long count(String start) {
    return entities
        .createQuery("select count(e) from Entry e where e.text like :text", Long.class)
        .setParameter("text", start + "%")
        .getSingleResult();
  }

  @Scheduled(cron = "${bank.heartbeat:-}", zone = "UTC")
  public void heartbeat() {
    post("heartbeat " + ProcessHandle.current().pid());
  }
}
