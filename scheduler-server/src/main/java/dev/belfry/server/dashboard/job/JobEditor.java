package dev.belfry.server.dashboard.job;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TimerKey;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import dev.belfry.server.dashboard.web.Sessions;
import dev.belfry.spi.Change;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The form that creates or edits a job. Each edit renders it again, with its next firings. */
public record JobEditor(ServerStore store) {
  /** A job with more triggers than this is edited without them. */
  static final int MAX_TRIGGERS = 20;

  /** A stored job as a form, with the versions that a save expects. */
  private record Snapshot(JobForm form, List<Change.Expected> versions, boolean partial) {}

  public void registerRoutes(DashboardRouter router) {
    router.get(
        "/ui/job/new",
        Permission.ADMINISTER,
        context ->
            renderForm(
                context, new Snapshot(JobForm.createBlank(context.getZone()), List.of(), false)));
    router.get("/ui/job/edit", Permission.ADMINISTER, this::renderStoredJob);
    router.post("/ui/job/preview", Permission.ADMINISTER, this::renderEditedForm);
    router.post(
        "/ui/job/save",
        Permission.ADMINISTER,
        context -> context.applyAction(JobEditor::save, this::renderConflict));
  }

  private Snapshot loadSnapshot(Key key, Instant now) {
    StoredJob job = JobPage.requireJob(store, key);
    List<StoredTrigger> all = store.reports().jobs().listNextTriggers(key, MAX_TRIGGERS + 1);
    List<Change.Expected> versions =
        new ArrayList<>(List.of(new Change.Expected(Kind.JOB, key, job.version())));
    List<Map<String, String>> triggers = new ArrayList<>();
    for (StoredTrigger trigger :
        all.stream().sorted(Comparator.comparing(one -> one.definition().key())).toList()) {
      if (all.size() <= MAX_TRIGGERS
          && !TimerKey.isTimerGroup(trigger.definition().key().group())) {
        versions.add(
            new Change.Expected(Kind.TRIGGER, trigger.definition().key(), trigger.version()));
        triggers.add(JobForm.of(trigger.definition(), now));
      }
    }
    return new Snapshot(
        new JobForm(JobForm.of(job.definition()), triggers),
        versions,
        triggers.size() < all.size());
  }

  private void renderStoredJob(PageContext context) {
    Snapshot stored = loadSnapshot(context.getInput().getKey(), context.now());
    renderForm(
        context.with("was", hashData(stored.form().job()) + hashSettings(stored.form().job())),
        stored);
  }

  private static String hashData(Map<String, String> job) {
    return Sessions.hash(job.getOrDefault("data", ""));
  }

  private static String hashSettings(Map<String, String> job) {
    Map<String, String> settings = new TreeMap<>(job);
    settings.remove("data");
    return Sessions.hash(Json.write(settings));
  }

  private static List<Change.Expected> parseVersions(PageContext context) {
    return List.of(Json.read(context.getParameter("versions"), Change.Expected[].class));
  }

  private void renderEditedForm(PageContext context) {
    JobForm form = JobForm.parse(context);
    List<Change.Expected> versions = parseVersions(context);
    Long removedIndex = context.getInput().getLong("remove-trigger");
    if (removedIndex != null && removedIndex >= 0 && removedIndex < form.triggers().size()) {
      form.triggers().remove(removedIndex.intValue());
    } else if (context.getTrimmed("add-trigger") != null) {
      form.triggers().add(JobForm.createBlankTrigger(context.getZone()));
      context.with("added", true);
    }
    if (context.getTrimmed("overwrite") != null && !versions.isEmpty()) {
      addComparison(context, form, loadSnapshot(versions.getFirst().key(), context.now()));
    }
    renderSentForm(context, form, versions);
  }

  private static void addComparison(PageContext context, JobForm form, Snapshot stored) {
    context.with("theirs", stored.form().toYaml().lines().toList());
    try {
      context.with("yours", form.toYaml().lines().toList());
    } catch (FieldException incompleteYaml) {
      context.with("yours", List.of(String.valueOf(incompleteYaml.getMessage())));
    }
  }

  private void renderSentForm(PageContext context, JobForm form, List<Change.Expected> versions) {
    renderForm(
        context.with("was", context.getParameter("was")),
        new Snapshot(form, versions, context.getTrimmed("partial") != null));
  }

  private void renderForm(PageContext context, Snapshot snapshot) {
    JobForm form = snapshot.form();
    Key key = snapshot.versions().isEmpty() ? null : snapshot.versions().getFirst().key();
    context
        .with("job", form.job())
        .with("triggers", form.triggers())
        .with("previews", TriggerPreview.listFor(context, form))
        .with("key", key)
        .with(
            "origin",
            key == null ? null : store.catalog().job(key).map(StoredJob::origin).orElse(null))
        .with("versions", Json.write(snapshot.versions()))
        .with("partial", snapshot.partial())
        .with("mayAdd", form.triggers().size() < MAX_TRIGGERS)
        .with("separator", Inputs.SEPARATOR)
        .render("job-form");
  }

  private void renderConflict(PageContext context) {
    JobForm form = JobForm.parse(context);
    List<Change.Expected> versions = parseVersions(context);
    if (versions.isEmpty()) {
      throw new FieldException(
          "name", "Someone else has just created a job or trigger of this name");
    }
    Snapshot stored = loadSnapshot(versions.getFirst().key(), context.now());
    addComparison(context, form, stored);
    renderSentForm(context, form, stored.versions());
  }

  private static Redirect save(PageContext context) {
    JobForm form = JobForm.parse(context);
    List<Change.Expected> versions = parseVersions(context);
    String was = context.getParameter("was");
    StoredJob stored =
        versions.isEmpty()
            ? null
            : JobPage.requireJob(context.getStore(), versions.getFirst().key());
    Map<String, String> job = new HashMap<>(form.job());
    List<Change.Expected> expected = new ArrayList<>(versions);
    if (stored != null && was.startsWith(hashData(job))) {
      // A run may have saved its data since. That stays, and by itself is no conflict.
      Map<String, String> present = JobForm.of(stored.definition());
      job.compute("data", (_, _) -> present.get("data"));
      if (was.endsWith(hashSettings(present))) {
        expected.set(0, new Change.Expected(Kind.JOB, versions.getFirst().key(), stored.version()));
      }
    }
    Key key = new JobEdit(context, new JobForm(job, form.triggers()), stored, expected).apply();
    return new Redirect(Links.withKey("/ui/job", key), "Saved " + key + ".");
  }
}
