package dev.belfry.client;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.PageCursor;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.store.Catalog;
import java.util.List;
import java.util.Optional;

/** Reads definitions through the REST API. */
record HttpCatalog(Transport transport) implements Catalog {
  @Override
  public Optional<StoredJob> job(Key key) {
    return transport.find(Request.get("/jobs/{}/{}", key.group(), key.name()), StoredJob.class);
  }

  @Override
  public List<StoredJob> jobs(KeyQuery query) {
    return listPages("/jobs", query.ofJob(null), StoredJob.class);
  }

  @Override
  public Optional<StoredTrigger> trigger(Key key) {
    return transport.find(
        Request.get("/triggers/{}/{}", key.group(), key.name()), StoredTrigger.class);
  }

  @Override
  public List<StoredTrigger> triggers(KeyQuery query) {
    return listPages("/triggers", query, StoredTrigger.class);
  }

  @Override
  public Optional<StoredCalendar> calendar(String name) {
    return transport.find(Request.get("/calendars/{}", name), StoredCalendar.class);
  }

  @Override
  public List<String> calendarNames() {
    return transport.list(Request.get("/calendars"), String.class);
  }

  @Override
  public List<String> groups(Kind kind) {
    return transport.list(Request.get(Request.getGroupsPath(kind)), String.class);
  }

  @Override
  public List<String> pausedGroups(Kind kind) {
    return transport.list(Request.get(Request.getGroupsPath(kind) + "/paused"), String.class);
  }

  @Override
  public List<Key> keys(Kind kind, List<String> groups) {
    return transport.listPages(
        () ->
            Request.post(Request.getGroupsPath(kind) + "/keys").body(new Bodies.GroupList(groups)),
        null,
        null,
        Key.class);
  }

  @Override
  public List<Key> dependents(Key job) {
    return transport.list(
        Request.get("/jobs/{}/{}/dependents", job.group(), job.name()), Key.class);
  }

  private <T> List<T> listPages(String path, KeyQuery query, Class<T> item) {
    Key after = query.after();
    return transport.listPages(
        () ->
            Request.get(path)
                .with("group", query.group())
                .with("search", query.search())
                .withKey("job", query.job()),
        after == null ? null : PageCursor.of(after),
        query.limit(),
        item);
  }
}
