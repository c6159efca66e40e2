-- Format 2. The conventions of V1__scheduler.sql apply.

-- Application instances. This section reads format 1's job and trigger tables, so it comes first.

-- One row for each start of an application, with the keys that its code declares.
CREATE TABLE belfry.instance (
    id           uuid NOT NULL,
    started_at   bigint NOT NULL,
    cluster      integer NOT NULL,
    expired      boolean NOT NULL DEFAULT false,  -- a peer has begun to retire its definitions
    application  text NOT NULL,
    node_name    text NOT NULL,
    phase        text NOT NULL,                   -- see Instance.Phase
    job_keys     text[] NOT NULL,
    trigger_keys text[] NOT NULL,
    PRIMARY KEY (cluster, id)
);

-- The first application that used this cluster without having been given a cluster name.
ALTER TABLE belfry.cluster ADD owner_application text;

-- In format 1 the Spring starter stored three kinds of record as jobs.

CREATE TEMPORARY TABLE starter_record AS
SELECT j.key, j.description, j.data, c.id AS cluster, c.name = 'belfry-spring-applications' AS in_registry,
       split_part(j.key, E'\1', 2) AS job_group, split_part(j.key, E'\1', 3) AS job_name
FROM belfry.job j JOIN belfry.cluster c ON c.id::text = split_part(j.key, E'\1', 1)
WHERE j.spec = '{"handler":"application"}'
  AND (c.name = 'belfry-spring-applications'
       OR (starts_with(split_part(j.key, E'\1', 2), 'beans:' || c.name || ':')
           AND split_part(j.key, E'\1', 3) ~ '^[0-9]+-[-0-9a-f]{36}$'));

-- 1. An owner was a job with the cluster's name, and the application as its description.
INSERT INTO belfry.cluster (name, owner_application)
SELECT job_name, description FROM starter_record WHERE in_registry AND job_group = 'DEFAULT'
ON CONFLICT (name) DO UPDATE SET owner_application = excluded.owner_application;

-- 2. An instance's beans were the data of the job STARTED_AT-ID in the group beans:CLUSTER:APPLICATION.
-- Both names can contain a colon, so the longest cluster name that matches is taken.
INSERT INTO belfry.instance (id, started_at, cluster, application, node_name, phase, job_keys, trigger_keys)
SELECT right(r.job_name, 36)::uuid, split_part(r.job_name, '-', 1)::bigint, c.id,
       substr(r.job_group, length('beans:' || c.name || ':') + 1), r.data::json ->> 'node', 'STOPPED',
       coalesce(b.job_keys, '{}'), coalesce(b.trigger_keys, '{}')
FROM starter_record r,
LATERAL (SELECT id, name FROM belfry.cluster
         WHERE starts_with(r.job_group, 'beans:' || name || ':') AND (r.in_registry OR id = r.cluster)
         ORDER BY length(name) DESC LIMIT 1) c,
LATERAL (SELECT array_agg(key) FILTER (WHERE kind = 'JOB') AS job_keys,
                array_agg(key) FILTER (WHERE kind = 'TRIGGER') AS trigger_keys
         FROM (SELECT bean ->> 'kind' AS kind,
                      concat_ws(E'\1', c.id, bean #>> '{key,group}', bean #>> '{key,name}') AS key
               FROM json_array_elements(r.data::json -> 'beans') bean) beans) b;

DELETE FROM belfry.job WHERE key IN (SELECT key FROM starter_record);
DROP TABLE starter_record;

WITH registry AS (
    DELETE FROM belfry.cluster c
    WHERE name = 'belfry-spring-applications'
      AND NOT EXISTS (SELECT FROM belfry.job WHERE key >= c.id || E'\1' AND key < c.id || E'\2')
    RETURNING id)
DELETE FROM belfry.lane WHERE cluster IN (SELECT id FROM registry);

-- 3. The job of a @Scheduled method, in the group scheduled:APPLICATION, listed node names in its data.
-- One stopped instance now declares all of an application's methods.
WITH method AS (
    UPDATE belfry.job SET data = '{}'
    WHERE origin LIKE 'scheduled:_%' AND origin = split_part(key, E'\1', 2)
    RETURNING key, origin, split_part(key, E'\1', 1)::integer AS cluster)
INSERT INTO belfry.instance (id, started_at, cluster, application, node_name, phase, job_keys, trigger_keys)
SELECT gen_random_uuid(), 0, m.cluster, substr(m.origin, length('scheduled:') + 1), 'format-1', 'STOPPED',
       array_agg(DISTINCT m.key), array_remove(array_agg(t.key), NULL)
FROM method m LEFT JOIN belfry.trigger t ON t.job_key = m.key AND t.origin = m.origin
GROUP BY m.cluster, m.origin;

-- Versions and job ids come from one sequence, so that they never restart when a key is used again.

CREATE SEQUENCE belfry.definition_version;

SELECT setval('belfry.definition_version', greatest(1,
    (SELECT max(version) FROM belfry.job),
    (SELECT max(version) FROM belfry.trigger),
    (SELECT max(version) FROM belfry.calendar)));

-- In each of the three definition tables, "declared" is the JSON of what was last declared. It is
-- set only once the row has been edited in another way, so that declaring the same again is a no-op.

ALTER TABLE belfry.calendar ADD declared text;

ALTER TABLE belfry.job
    ADD id           bigint NOT NULL DEFAULT nextval('belfry.definition_version'),
    ADD data_version bigint,                          -- of saved_data
    ADD has_timers   boolean NOT NULL DEFAULT false,  -- it stays without triggers, even if not durable
    ADD failing      boolean NOT NULL DEFAULT false,  -- its latest recurring occurrence failed
    ADD declared     text;

UPDATE belfry.job j SET has_timers = true, sole_trigger = NULL
WHERE NOT durable AND EXISTS (SELECT FROM belfry.trigger t
    WHERE t.job_key = j.key AND split_part(t.key, E'\1', 2) = 'timers'
        AND t.plan = '{"schedule":{"type":"once"},"misfire":"fire-all"}');

-- An attempt's JSON in format 1, with the field names of format 2. Null if it is damaged.
CREATE FUNCTION belfry.convert_attempt(format_1 text) RETURNS jsonb LANGUAGE plpgsql STRICT
AS $$
DECLARE
    attempt jsonb;
BEGIN
    attempt := format_1::jsonb;
    RETURN (attempt - 'hold' - 'place' - 'attempt') || jsonb_strip_nulls(jsonb_build_object(
        'completionAction', CASE attempt ->> 'hold' WHEN 'LAST' THEN 'DELETE' WHEN 'DELAY' THEN 'RESCHEDULE' ELSE 'NONE' END,
        'position', attempt -> 'place',
        'number', attempt -> 'attempt'));
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END
$$;

CREATE FUNCTION belfry.convert_time(iso text) RETURNS bigint LANGUAGE sql STRICT
AS $$ SELECT round(extract(epoch FROM iso::timestamptz) * 1000)::bigint $$;

-- Finished attempts, in one plain table. Retention deletes rows, so a node never runs DDL.

ALTER TABLE belfry.history RENAME TO history_format_1;
ALTER INDEX belfry.history_pkey RENAME TO history_format_1_pkey;
ALTER INDEX belfry.history_by_job RENAME TO history_format_1_by_job;
ALTER INDEX belfry.history_by_outcome RENAME TO history_format_1_by_outcome;
ALTER INDEX belfry.history_by_occurrence RENAME TO history_format_1_by_occurrence;

CREATE TABLE belfry.history (LIKE belfry.history_format_1)
WITH (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

INSERT INTO belfry.history
SELECT id, scheduled_at, started_at, ended_at, occurrence, cluster, attempt, job_key, trigger_key, cause, outcome,
    node_name, error, result, progress, log, skipped_through, skipped_count,
    coalesce(belfry.convert_attempt(work)::text, work)
FROM belfry.history_format_1;

ALTER TABLE belfry.history ADD PRIMARY KEY (cluster, id);
CREATE INDEX history_by_job ON belfry.history (job_key, id);
CREATE INDEX history_by_outcome ON belfry.history (outcome, id) WHERE outcome <> 'SUCCEEDED';
CREATE INDEX history_by_occurrence ON belfry.history (occurrence) WHERE attempt > 1 OR outcome <> 'SUCCEEDED';

DROP FUNCTION belfry.open_history;

-- Dropping years of daily partitions can take more locks than one transaction gets.
DO $$
BEGIN
    DROP TABLE belfry.history_format_1;
EXCEPTION WHEN out_of_memory THEN
    RAISE WARNING 'belfry.history_format_1 was copied, but has too many partitions to drop at once. Drop them in batches.';
END
$$;

UPDATE belfry.attention SET work = coalesce(belfry.convert_attempt(work)::text, work);

-- JSON: Attempt, kept where an operator may retry it.
ALTER TABLE belfry.history RENAME work TO attempt_json;
ALTER TABLE belfry.attention RENAME work TO attempt_json;

-- The trigger table holds all that can fall due. A row of kind ATTEMPT is a pending attempt: its id
-- is the occurrence, its key has the empty group and that id as name, nominal_at is its scheduled
-- time, due_at is when it may start, and previous_at, next_at and fired are its firing position.

CREATE TYPE belfry.row_kind AS ENUM ('TRIGGER', 'ATTEMPT');

ALTER TABLE belfry.trigger
    ADD kind              belfry.row_kind NOT NULL DEFAULT 'TRIGGER',
    ADD metadata          text,             -- JSON: what interceptors attached
    -- Triggers only:
    ADD watermark         bigint,           -- the highest nominal time that it has fired or skipped
    ADD declared          text,
    ALTER plan DROP NOT NULL,
    ALTER start_at DROP NOT NULL,
    ALTER version DROP NOT NULL,
    ALTER fired DROP NOT NULL,
    -- Attempts only, named as in the run table:
    ADD first_due_at      bigint,           -- when the occurrence fell due
    ADD next_at           bigint,
    ADD lost_start        bigint,
    ADD trigger_id        uuid,
    ADD attempt           integer,
    ADD failures          integer,
    ADD crashes           integer,
    ADD durable           boolean,          -- this, spec and job_data are a copy of its job
    ADD trigger_key       text COLLATE "C",
    ADD cause             text,
    ADD completion_action text,
    ADD spec              text,
    ADD job_data          text;

UPDATE belfry.trigger t SET
    (kind, cause, first_due_at, plan, start_at, version, trigger_key, trigger_id, attempt, failures, crashes,
        completion_action, lost_start, previous_at, next_at, fired, durable, spec, job_data, data, state, problem) = (
    SELECT 'ATTEMPT'::belfry.row_kind, t.plan, t.start_at, NULL, NULL::bigint, NULL::bigint,
        split_part(t.key, E'\1', 1) || E'\1' || (a #>> '{trigger,group}') || E'\1' || (a #>> '{trigger,name}'),
        (a ->> 'triggerId')::uuid, coalesce((a ->> 'number')::integer, 1), coalesce((a ->> 'failures')::integer, 0), 0,
        coalesce(a ->> 'completionAction', 'NONE'), belfry.convert_time(a ->> 'lostStart'),
        belfry.convert_time(a #>> '{position,previous}'), belfry.convert_time(a #>> '{position,next}'),
        (a #>> '{position,count}')::bigint, coalesce((a #>> '{job,durable}')::boolean, true),
        coalesce(a #>> '{job,spec}', t.work), coalesce(a #>> '{job,data}', '{}'), coalesce(a ->> 'data', t.work),
        CASE WHEN a IS NULL THEN 'ERROR' ELSE t.state END,
        CASE WHEN a IS NULL THEN 'Its stored form was damaged' ELSE t.problem END
    FROM belfry.convert_attempt(t.work) a)
WHERE work IS NOT NULL;

ALTER TABLE belfry.trigger DROP work;

DROP FUNCTION belfry.convert_attempt, belfry.convert_time;

-- Triggers that were removed or replaced after they had fired. A row cancels a firing that was
-- claimed but not started, and lets a declared trigger go on above its watermark if it returns.
CREATE TABLE belfry.deleted_trigger (
    id          uuid PRIMARY KEY,
    deleted_at  bigint NOT NULL,
    watermark   bigint NOT NULL,
    previous_at bigint,
    start_at    bigint NOT NULL,
    fired       bigint NOT NULL,
    cluster     integer NOT NULL,
    declared    boolean NOT NULL,       -- it had an origin and repeated, so retention keeps the row
    key         text COLLATE "C" NOT NULL
);

CREATE INDEX deleted_trigger_by_key ON belfry.deleted_trigger (key) WHERE declared;
CREATE INDEX deleted_trigger_by_age ON belfry.deleted_trigger (cluster, deleted_at);

-- Format 1 kept the past only in previous_at and in history.

UPDATE belfry.trigger SET watermark = least(previous_at, nominal_at - 1)
WHERE kind = 'TRIGGER' AND previous_at IS NOT NULL;

WITH past AS MATERIALIZED (
    SELECT cluster, trigger_key AS key, min(scheduled_at) AS first_at, count(DISTINCT scheduled_at) AS occurrences,
        max(coalesce(skipped_through, scheduled_at)) AS watermark, max(ended_at) AS ended_at
    FROM (SELECT cluster, trigger_key, scheduled_at, skipped_through, ended_at FROM belfry.history
          WHERE cause = 'SCHEDULE' AND outcome <> 'CANCELLED'
          UNION ALL SELECT cluster, trigger_key, scheduled_at, NULL, id >> 20 FROM belfry.run WHERE cause = 'SCHEDULE') fired
    WHERE split_part(trigger_key, E'\1', 2) <> 'timers'
    GROUP BY 1, 2),
raised AS (
    UPDATE belfry.trigger t SET watermark = past.watermark FROM past
    WHERE t.key = past.key AND t.watermark < past.watermark AND (t.nominal_at > past.watermark) IS NOT FALSE)
INSERT INTO belfry.deleted_trigger (id, deleted_at, watermark, start_at, fired, cluster, declared, key)
SELECT gen_random_uuid(), ended_at, watermark, first_at, 0, cluster, true, key FROM past
WHERE occurrences > 1 AND NOT EXISTS (SELECT FROM belfry.trigger t WHERE t.key = past.key);

-- A run carries the versions that it was claimed with, and writes back only to those.

ALTER TABLE belfry.run RENAME hold TO completion_action;
ALTER TABLE belfry.run RENAME followed TO needs_follow_up;
ALTER TABLE belfry.run RENAME due_at TO first_due_at;

ALTER TABLE belfry.run
    ADD job_id          bigint,
    ADD job_version     bigint,
    ADD trigger_version bigint,
    ADD crashes         integer,
    ADD reserved        boolean,        -- at most once, and claimed ahead: unstarted unless run_start lists it
    ADD adopted         boolean,        -- it became exclusive through an edit, so others may be too
    ADD metadata        text;

UPDATE belfry.run r SET
    completion_action = CASE completion_action WHEN 'LAST' THEN 'DELETE' WHEN 'DELAY' THEN 'RESCHEDULE' ELSE 'NONE' END,
    (job_id, job_version) = (SELECT id, version FROM belfry.job WHERE key = r.job_key AND NOT r.job_deleted),
    trigger_version = (SELECT version FROM belfry.trigger WHERE key = r.trigger_key AND id = r.trigger_id);

DROP INDEX belfry.run_exclusive;
CREATE UNIQUE INDEX run_exclusive ON belfry.run (job_key, (CASE WHEN adopted THEN id ELSE 0 END)) WHERE exclusive;

-- The reserved runs whose start one commit recorded.
CREATE TABLE belfry.run_start (
    last_run bigint NOT NULL,           -- the highest of runs
    node     integer NOT NULL,
    runs     bigint[] NOT NULL,
    PRIMARY KEY (node, last_run)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

-- A node leaves the lanes of a newer format alone, and takes one run at a time from isolated lanes.

ALTER TABLE belfry.lane
    ADD format   integer NOT NULL DEFAULT 2,
    ADD isolated boolean NOT NULL DEFAULT false;

-- Two long keys together do not fit into one index entry.

ALTER TABLE belfry.dependency DROP CONSTRAINT dependency_pkey;
ALTER TABLE belfry.dependency ADD id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
CREATE INDEX dependency_by_upstream ON belfry.dependency (upstream);

-- Alerts. A row is one event: PENDING until it is published, then either PUBLISHED, with the counts
-- of the group whose latest event it is, or MERGED into such a group.

ALTER TABLE belfry.alert
    ADD COLUMN state           text NOT NULL DEFAULT 'PUBLISHED',
    ADD COLUMN event_count     bigint,    -- null for 1
    ADD COLUMN first_raised_at bigint,
    ADD COLUMN job_count       bigint,
    ADD COLUMN job_keys        text[],    -- the jobs with the most events
    ADD COLUMN job_events      bigint[];  -- the number of events of each

CREATE INDEX alert_pending ON belfry.alert (cluster, type) WHERE state = 'PENDING';
CREATE INDEX alert_published ON belfry.alert (cluster, id) WHERE state = 'PUBLISHED';

-- Events of a type stay pending until opened_at + length, in database time.
CREATE TABLE belfry.alert_window (
    cluster   integer NOT NULL,
    type      text NOT NULL,
    opened_at bigint NOT NULL,
    length    bigint NOT NULL,
    PRIMARY KEY (cluster, type)
);

-- Timers by key. A plain timer's trigger group is "timers", and a typed one's is "timers:TYPE".

CREATE FUNCTION belfry.is_timer_key(key text) RETURNS boolean LANGUAGE sql IMMUTABLE
AS $$ SELECT split_part(split_part(key, E'\1', 2), ':', 1) = 'timers' $$;

-- The payload that history keeps of a trigger's data: only a timer has one.
CREATE FUNCTION belfry.get_timer_payload(key text, data text) RETURNS text LANGUAGE sql IMMUTABLE
AS $$ SELECT CASE WHEN belfry.is_timer_key(key) THEN data END $$;

-- As Attempt.occurrence: the low 56 bits of the trigger's id are XORed with the nominal time.
CREATE FUNCTION belfry.get_occurrence_id(trigger_id uuid, nominal_at bigint) RETURNS uuid LANGUAGE sql IMMUTABLE
AS $$
    SELECT encode(substr(uuid_send(trigger_id), 1, 8) || int8send(
        ('x' || encode(substr(uuid_send(trigger_id), 9), 'hex'))::bit(64)::bigint # (nominal_at & 72057594037927935)), 'hex')::uuid
$$;

-- A timer's payload moves here when it succeeds or is cancelled. After a failure, attempt_json has it.
ALTER TABLE belfry.history ADD timer_data text;
ALTER TABLE belfry.attention ADD timer_data text;

CREATE INDEX history_by_timer ON belfry.history (trigger_key, id) WHERE belfry.is_timer_key(trigger_key);
CREATE INDEX attention_by_timer ON belfry.attention (trigger_key, id) WHERE belfry.is_timer_key(trigger_key);
CREATE INDEX deleted_trigger_by_timer ON belfry.deleted_trigger (key) WHERE belfry.is_timer_key(key);

-- The functions below can run in an application's transaction. Their SET clauses end with the call.

-- In a read-only transaction a write, and above READ COMMITTED a conflict, would abort the transaction.
CREATE FUNCTION belfry.can_write_without_savepoint() RETURNS boolean LANGUAGE sql STABLE
AS $$ SELECT current_setting('transaction_isolation') = 'read committed' AND current_setting('transaction_read_only') = 'off' $$;

-- A timer that was unscheduled during its first run has only its row in deleted_trigger yet.
CREATE FUNCTION belfry.is_timer_key_used(timer_key text) RETURNS boolean LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $$
BEGIN
    RETURN EXISTS (SELECT FROM belfry.history WHERE trigger_key = timer_key COLLATE "C" AND belfry.is_timer_key(trigger_key))
        OR EXISTS (SELECT FROM belfry.attention WHERE trigger_key = timer_key COLLATE "C" AND belfry.is_timer_key(trigger_key))
        OR EXISTS (SELECT FROM belfry.deleted_trigger WHERE key = timer_key COLLATE "C" AND belfry.is_timer_key(key));
END
$$;

-- Adds one timer, under the locks that every add takes, or else stores nothing.
-- stored_spec is set if the job has another spec than expected_spec.
CREATE FUNCTION belfry.add_timer(in_cluster integer, lock_class integer, stripes bigint[], timer_job text,
    expected_spec text, timer_lane bigint, sub_lane bigint, unique_key boolean, timer_key text, timer_id uuid, timer_plan text,
    due bigint, timer_priority integer, timer_data text, timer_description text, timer_metadata text,
    OUT added boolean, OUT stored_spec text) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $$
DECLARE
    stripe bigint;
    locked boolean;
    accepts_timer boolean;
BEGIN
    added := false;
    IF NOT belfry.can_write_without_savepoint() THEN
        RETURN;
    END IF;
    FOREACH stripe IN ARRAY stripes LOOP
        locked := pg_advisory_xact_lock_shared(lock_class, stripe::integer) IS NULL;  -- cheaper than PERFORM
    END LOOP;
    SELECT nullif(j.spec, expected_spec), (j.durable OR j.has_timers) AND NOT j.paused AND j.sole_trigger IS NULL
        AND EXISTS (SELECT FROM belfry.lane WHERE cluster = in_cluster AND id = timer_lane)
    INTO stored_spec, accepts_timer FROM belfry.job j WHERE j.key = timer_job FOR KEY SHARE;
    IF accepts_timer AND stored_spec IS NULL THEN
        INSERT INTO belfry.trigger (key, id, lane, job_key, state, paused, nominal_at, due_at, start_at, fired, plan,
            priority, data, description, metadata, version)
        VALUES (timer_key, timer_id, sub_lane, timer_job, 'READY',
            EXISTS (SELECT FROM belfry.paused_group WHERE cluster = in_cluster)
                AND belfry.starts_paused(in_cluster, timer_key, timer_job),
            due, due, due, 0, timer_plan, timer_priority, timer_data, timer_description, timer_metadata,
            nextval('belfry.definition_version'))
        ON CONFLICT DO NOTHING;
        added := FOUND;
    END IF;
    IF added AND unique_key THEN
        IF (SELECT belfry.is_timer_key_used(timer_key)) THEN
            DELETE FROM belfry.trigger WHERE key = timer_key;
            added := false;
        END IF;
    END IF;
END
$$;

-- Cancels those of the timers that have not fired and are not locked, as Event.Cancelled does. With commits, the call is a
-- whole transaction, and it makes that durable. Otherwise it locks their jobs first, as a pause and an edit do.
CREATE FUNCTION belfry.cancel_timers(in_cluster integer, timer_keys text[], timer_plan text, reason text, commits boolean)
RETURNS TABLE (timer_key text, timer_job text, due bigint, occurrence_id uuid, run_id bigint, payload text) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
AS $$
DECLARE
    now_ms bigint := belfry.now_us(in_cluster) / 1000;
BEGIN
    IF NOT belfry.can_write_without_savepoint() THEN
        RETURN;
    ELSIF NOT commits THEN
        PERFORM FROM belfry.job
        WHERE key = ANY (ARRAY(SELECT job_key FROM belfry.trigger WHERE key = ANY (timer_keys))) AND durable
        ORDER BY key FOR KEY SHARE;
    ELSIF current_setting('synchronous_commit') IN ('off', 'local', 'remote_write') THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    RETURN QUERY
    WITH deleted AS (
        DELETE FROM belfry.trigger WHERE ctid = ANY (ARRAY(
            SELECT t.ctid FROM belfry.trigger t
            WHERE t.key = ANY (timer_keys) AND t.plan = timer_plan AND t.state || '' = 'READY' AND t.watermark IS NULL
                AND EXISTS (SELECT FROM belfry.job j WHERE j.key = t.job_key AND (j.durable OR j.has_timers) OFFSET 0)
            FOR UPDATE SKIP LOCKED))
        RETURNING id, key, job_key, nominal_at, data)
    INSERT INTO belfry.history AS h (id, cluster, ended_at, occurrence, job_key, trigger_key, attempt, cause, outcome,
        scheduled_at, error, timer_data)
    SELECT belfry.run_id(now_ms), in_cluster, now_ms, belfry.get_occurrence_id(id, nominal_at), job_key, key, 1,
        'SCHEDULE', 'CANCELLED', nominal_at, reason, belfry.get_timer_payload(key, data)
    FROM deleted
    RETURNING h.trigger_key, h.job_key, h.scheduled_at, h.occurrence, h.id, h.timer_data;
END
$$;

-- Steps and signals. A row is a step, a named snooze, or a signal together with the wait for it.

CREATE TABLE belfry.step (
    occurrence uuid NOT NULL,
    started_at bigint NOT NULL,
    ended_at   bigint,
    due_at     bigint,                  -- when a snooze ends or a wait times out
    run        bigint,                  -- null for a signal that the job has not asked for
    cluster    integer NOT NULL,
    step_index integer,                 -- the order in which the job reached it
    is_signal  boolean NOT NULL,
    name       text COLLATE "C" NOT NULL,
    job_key    text COLLATE "C" NOT NULL,
    kind       text NOT NULL,           -- see RunStep.Kind
    state      text NOT NULL,           -- see RunStep.State
    result     text,                    -- JSON
    settlement text,                    -- the note of the operator who gave the result
    timer_key  text COLLATE "C",        -- of a signal that arrived before its timer fired
    PRIMARY KEY (occurrence, cluster, is_signal, name)
) WITH (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

CREATE INDEX step_of_unfired_timer ON belfry.step (cluster, started_at) WHERE timer_key IS NOT NULL AND run IS NULL;

-- JSON: Suspension, from which the attempt resumes.
ALTER TABLE belfry.trigger ADD suspension text;
ALTER TABLE belfry.run ADD suspension text;

-- True for a run that resumed a suspended attempt, so its occurrence has further rows.
ALTER TABLE belfry.history ADD resumed boolean;
ALTER TABLE belfry.attention ADD resumed boolean;

DROP INDEX belfry.history_by_occurrence;
CREATE INDEX history_by_occurrence ON belfry.history (occurrence) WHERE attempt > 1 OR outcome <> 'SUCCEEDED' OR resumed;
CREATE INDEX attention_by_occurrence ON belfry.attention (occurrence);

-- Ordered jobs and business dates.

-- An occurrence's business date and the previous one, in days since 1970-01-01. Both are null if they
-- are the UTC date of its scheduled time and the day before. A previous date alone is null if it is unknown.
ALTER TABLE belfry.trigger   ADD business_date integer, ADD previous_business_date integer;
ALTER TABLE belfry.run       ADD business_date integer, ADD previous_business_date integer;
ALTER TABLE belfry.history   ADD business_date integer, ADD previous_business_date integer;
ALTER TABLE belfry.attention ADD business_date integer, ADD previous_business_date integer;
ALTER TABLE belfry.arrival   ADD business_date integer, ADD previous_business_date integer,
    ADD upstream_failed boolean;  -- a scheduled upstream occurrence did not succeed, and has not been settled

-- Finds the triggers that give a job its dates, among any number of timers and pending attempts.
CREATE FUNCTION belfry.is_recurring(plan text) RETURNS boolean LANGUAGE sql IMMUTABLE
AS $$
    SELECT strpos(plan, '"type":"once"') = 0 AND strpos(plan, '"repeatCount":0}') = 0 AND strpos(plan, '"repeatCount":0,') = 0
$$;

CREATE INDEX trigger_recurring ON belfry.trigger (job_key) WHERE belfry.is_recurring(plan);

-- The pending attempts of ordered jobs that wait for an earlier occurrence.
CREATE INDEX trigger_held ON belfry.trigger (job_key, nominal_at) WHERE state = 'HELD';
CREATE INDEX attention_by_scheduled_time ON belfry.attention (job_key, scheduled_at);
CREATE INDEX arrival_failed ON belfry.arrival (job_key, scheduled_at) WHERE upstream_failed AND NOT released;

-- Format 1's attempts get the date in the zone of their trigger, if that still exists. With a calendar,
-- their previous date stays unknown.
CREATE TEMPORARY TABLE dated_trigger AS
SELECT t.key, z.zone, t.calendars IS NOT NULL AS has_calendars
FROM belfry.trigger t, coalesce(substring(t.plan FROM '"zone":"([^"]+)"'), 'Etc/UTC') z(zone)
WHERE t.kind = 'TRIGGER' AND (z.zone <> 'Etc/UTC' OR t.calendars IS NOT NULL)
  AND (z.zone ~ '^[+-]\d\d:\d\d$' OR z.zone IN (SELECT name FROM pg_timezone_names));

CREATE FUNCTION belfry.convert_date(at bigint, zone text) RETURNS integer LANGUAGE sql
AS $$
SELECT CASE WHEN zone ~ '^[+-]' THEN to_timestamp(at / 1000.0) AT TIME ZONE zone::interval
    ELSE to_timestamp(at / 1000.0) AT TIME ZONE zone END::date - DATE '1970-01-01'
$$;

DO $$
DECLARE
    target record;
BEGIN
    FOR target IN VALUES ('trigger', 'nominal_at'), ('run', 'scheduled_at'), ('history', 'scheduled_at'), ('attention', 'scheduled_at') LOOP
        EXECUTE format('UPDATE belfry.%I a SET business_date = belfry.convert_date(a.%2$I, t.zone),
            previous_business_date = CASE WHEN NOT t.has_calendars THEN belfry.convert_date(a.%2$I, t.zone) - 1 END
            FROM dated_trigger t WHERE t.key = a.trigger_key', target.column1, target.column2);
    END LOOP;
END
$$;

DROP FUNCTION belfry.convert_date;
DROP TABLE dated_trigger;

-- Retention for each job.

-- The jobs whose history is purged by job. A row outlives its job while that has history.
CREATE TABLE belfry.job_retention (
    retention     bigint,               -- null once the job follows the cluster's retention again
    history_since bigint NOT NULL,      -- the job's history before this is gone, or never was here
    purge_at      bigint NOT NULL,      -- none of its history expires before this
    cluster       integer NOT NULL,
    job_key       text COLLATE "C" PRIMARY KEY
);

CREATE INDEX job_retention_due ON belfry.job_retention (cluster, purge_at);

-- The history rows up to this id that remain belong to the jobs in job_retention.
ALTER TABLE belfry.cluster ADD purged_through bigint NOT NULL DEFAULT 0;

-- The time from which a job's history is complete.
CREATE FUNCTION belfry.get_history_start(in_cluster integer, job text) RETURNS bigint LANGUAGE sql VOLATILE
AS $$
SELECT greatest(coalesce(r.history_since, c.history_since), belfry.now_us(c.id) / 1000 - coalesce(r.retention, c.retention))
FROM belfry.cluster c LEFT JOIN belfry.job_retention r ON r.job_key = job WHERE c.id = in_cluster
$$;

-- Shards and broadcast. The whole occurrence, the parent, is a run of node 0 with a shard_count. A
-- shard is an ordinary attempt with a parent. A broadcast's shard also has its node and that node's name.

ALTER TABLE belfry.trigger ADD parent uuid, ADD shard_index integer, ADD shard_count integer, ADD shard_node integer,
    ADD node_name text;
ALTER TABLE belfry.run ADD parent uuid, ADD shard_index integer, ADD shard_count integer, ADD shard_node integer,
    ADD saved_data text, -- of a parent: the job data that a shard saved last
    ALTER node_name DROP NOT NULL;
ALTER TABLE belfry.history ADD parent uuid, ADD shard_index integer, ADD shard_count integer, ADD shard_node integer;
ALTER TABLE belfry.attention ADD parent uuid, ADD shard_index integer, ADD shard_count integer, ADD shard_node integer;

ALTER TABLE belfry.lane ADD node integer; -- the only node that claims from it, for broadcasts

CREATE INDEX trigger_shards ON belfry.trigger (parent) WHERE parent IS NOT NULL;
CREATE INDEX trigger_broadcasts ON belfry.trigger (shard_node) WHERE shard_node IS NOT NULL;
CREATE INDEX run_shards ON belfry.run (parent) WHERE parent IS NOT NULL;
CREATE INDEX history_shards ON belfry.history (parent) WHERE parent IS NOT NULL;
CREATE INDEX attention_shards ON belfry.attention (parent) WHERE parent IS NOT NULL;
CREATE INDEX history_parents ON belfry.history (job_key, id) WHERE shard_count IS NOT NULL AND parent IS NULL;
CREATE INDEX run_parents ON belfry.run (occurrence) WHERE node = 0;
CREATE INDEX attention_parents ON belfry.attention (occurrence) WHERE shard_count IS NOT NULL AND parent IS NULL;

-- A retry looks for later attempts of its occurrence. These find the ones that start again from
-- attempt 1, which history_by_occurrence leaves out, and pending backfills.

CREATE INDEX history_by_scheduled_time ON belfry.history (scheduled_at, job_key) WHERE cause IN ('BACKFILL', 'DEPENDENCY') AND parent IS NULL;
CREATE INDEX trigger_backfills ON belfry.trigger (trigger_key, nominal_at) WHERE cause = 'BACKFILL' AND parent IS NULL;

-- Fairness. The lane column of a trigger row holds a sub-lane, whose id differs from its lane's only in
-- the low 22 bits. This lists a lane's sub-lanes that have scheduled rows or ready limiters.

CREATE FUNCTION belfry.list_sub_lanes(lane_id bigint, low bigint DEFAULT NULL, high bigint DEFAULT NULL)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE ROWS 2 SET enable_seqscan = off
AS $$
DECLARE
    next_id bigint := coalesce(low, lane_id >> 22 << 22);
BEGIN
    high := coalesce(high, lane_id | 4194303);
    LOOP
        next_id := least(
            (SELECT t.lane FROM belfry.trigger t WHERE t.lane BETWEEN next_id AND high AND t.state = 'READY' AND NOT t.paused
             ORDER BY t.lane LIMIT 1),
            (SELECT k.sub_lane FROM belfry.limiter k WHERE k.sub_lane BETWEEN next_id AND high AND k.ready_at IS NOT NULL
             ORDER BY k.sub_lane LIMIT 1));
        EXIT WHEN next_id IS NULL;
        RETURN NEXT next_id;
        next_id := next_id + 1;
    END LOOP;
END
$$;

-- Rate and concurrency limits.

-- The usage of the limits of one queue, one job or one value of a limit key. A row is added by the
-- first claim that needs it, and removed by retention once it is idle.
CREATE TABLE belfry.limiter (
    id                bigint NOT NULL,                 -- a hash of what it limits
    sub_lane          bigint,                          -- where claims find it; null for a queue
    ready_at          bigint,                          -- while work waits: when it has capacity, if known
    idle_at           bigint DEFAULT 0,                -- when it equals a new row; null while it has runs
    cluster           integer NOT NULL,
    concurrency_limit integer,                         -- this and rate_limit: as the latest claim saw them
    waiting           boolean NOT NULL DEFAULT false,
    concurrency_bound boolean NOT NULL DEFAULT false,  -- that limit, not the rate, was the last to be reached
    rate_limit        text,
    permits           bytea,                           -- its runs and recent starts; see Limiter.encode
    PRIMARY KEY (cluster, id)
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

CREATE INDEX limiter_ready ON belfry.limiter (sub_lane, ready_at) WHERE ready_at IS NOT NULL;

-- limited_since and limited_until are the latest period in which a limit held work back; see LimitDelay.

ALTER TABLE belfry.queue
    ADD rate_limit        text,
    ADD limiter           bigint,
    ADD declared          text,     -- JSON: the QueueDefinition that was last declared
    ADD concurrency_bound boolean,
    ADD limited_since     bigint,
    ADD limited_until     bigint;

ALTER TABLE belfry.trigger
    ADD limiter       bigint,           -- this and manual matter only in the state LIMITED
    ADD manual        boolean,
    ADD limited_since bigint,
    ADD limited_until bigint;

CREATE INDEX trigger_limited ON belfry.trigger (limiter, manual DESC, due_at, priority DESC) WHERE state = 'LIMITED';

ALTER TABLE belfry.run ADD limiters bigint[], ADD delayed_by text;
ALTER TABLE belfry.history ADD delayed_by text;
ALTER TABLE belfry.attention ADD delayed_by text;

-- Scoped access.

ALTER TABLE belfry.token
    ADD groups       text[],            -- job groups and timer types; null or empty for all
    ADD queues       text[],            -- likewise, of a worker
    ADD expires_at   bigint,
    ADD last_used_at bigint;

-- A session belongs to a token, or to a user of the identity provider.
ALTER TABLE belfry.sign_in
    ALTER token_hash DROP NOT NULL,
    ADD identity text;                  -- JSON: the user's name, subject and mapped claims

-- The job that an entry concerns, for the admins of its group.
ALTER TABLE belfry.audit ADD job_key text COLLATE "C";
CREATE INDEX audit_by_job ON belfry.audit (job_key, id) WHERE job_key IS NOT NULL;

-- Tracing and metrics.

ALTER TABLE belfry.run ADD trace_id text;
ALTER TABLE belfry.history ADD trace_id text;
ALTER TABLE belfry.attention ADD trace_id text;

ALTER TABLE belfry.job ADD recurring boolean;  -- true once it has had a recurring trigger, else null

UPDATE belfry.job SET recurring = true
WHERE key IN (SELECT job_key FROM belfry.trigger WHERE belfry.is_recurring(plan));

-- The jobs that can have metrics of their own. Rank 1 goes first, as each one-shot job may be durable.
CREATE INDEX job_with_metrics ON belfry.job (
    (CASE WHEN recurring OR has_timers OR origin IS NOT NULL OR split_part(key, E'\1', 2) = 'timers' THEN 1 ELSE 2 END), key)
WHERE durable OR has_timers OR recurring;

-- Each such job's last success among the history rows up to checked_id. It outlives those rows.
CREATE TABLE belfry.job_success (
    job_key      text COLLATE "C" PRIMARY KEY,
    succeeded_at bigint,
    checked_id   bigint NOT NULL
);

-- The dashboard. None of these indexes has an entry for a job that succeeds and is not paused.

CREATE INDEX attention_by_outcome ON belfry.attention (outcome, job_key, id);
CREATE INDEX job_failing ON belfry.job (key) WHERE failing;
CREATE INDEX trigger_in_error ON belfry.trigger (job_key) WHERE state = 'ERROR';
CREATE INDEX trigger_paused ON belfry.trigger (job_key) WHERE paused;

-- The most due work that a server counted for a job within a minute. Each minute also has a row
-- whose job_key is empty, for the jobs that have no row of their own.
CREATE TABLE belfry.backlog_sample (
    sampled_at bigint NOT NULL,
    due        bigint NOT NULL,
    cluster    integer NOT NULL,
    job_key    text COLLATE "C" NOT NULL,
    PRIMARY KEY (cluster, sampled_at, job_key)
);

-- Cutover. A row records a cluster's latest import from, or export to, Quartz's tables.

CREATE TABLE belfry.cutover (
    cluster     integer PRIMARY KEY,
    state       text NOT NULL,          -- IMPORTED, EXPORTING or EXPORTED
    source      text NOT NULL,          -- identifies the server, database and tables
    fingerprint text NOT NULL,          -- of the scheduler's rows in those tables
    zone        text,                   -- the default zone of the JVMs that run Quartz
    recorded_at bigint NOT NULL
);

-- The digest of each of those rows at the latest import, so that a later import can name what changed.
CREATE TABLE belfry.cutover_item (
    cluster        integer NOT NULL,
    item           text COLLATE "C" NOT NULL,
    digest         bigint NOT NULL,
    current_digest bigint,              -- null once the row is gone; differs from digest only during an import
    PRIMARY KEY (cluster, item)
);

-- An export or import holds this advisory lock exclusively, so no node joins between its check and its commit.
CREATE FUNCTION belfry.reject_node_after_export() RETURNS trigger LANGUAGE plpgsql
AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1111837728, NEW.cluster);
    IF EXISTS (SELECT FROM belfry.cutover WHERE cluster = NEW.cluster AND state <> 'IMPORTED') THEN
        RAISE 'This cluster was exported to Quartz, so its state is stale. Stop Quartz and run ''belfry import-quartz --replace''.';
    END IF;
    RETURN NEW;
END
$$;

CREATE TRIGGER reject_after_export BEFORE INSERT ON belfry.node
FOR EACH ROW EXECUTE FUNCTION belfry.reject_node_after_export();

-- The schema-qualified Quartz tablePrefix of the first scheduler that joined the cluster with one.

ALTER TABLE belfry.cluster ADD COLUMN quartz_table_prefix text;

-- Format compatibility. Each migration adds a row. A release starts on a newer schema if its own
-- format is at least that schema's oldest_compatible.

CREATE TABLE belfry.format (
    version           integer PRIMARY KEY,
    oldest_compatible integer NOT NULL
);

INSERT INTO belfry.format VALUES (2, 2);

-- A 0.1.0 process that outlives this migration gives no format, so it can neither join nor renew.
ALTER TABLE belfry.node
    ADD format integer NOT NULL DEFAULT 1,
    ADD CONSTRAINT node_needs_a_release_after_0_1_0 CHECK (format >= 2 OR state = 'LOST') NOT VALID;

-- Restore detection. A restart, physical replication and a migration keep all three parts of the
-- identity. pg_restore changes the table's OID, and CREATE DATABASE ... TEMPLATE the database's.
-- The system identifier covers a new server that happens to assign the same OIDs.

CREATE FUNCTION belfry.get_database_identity() RETURNS text LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RETURN (SELECT concat_ws('/', s.system_identifier, d.oid, 'belfry.cluster'::regclass::oid)
            FROM pg_control_system() s, pg_database d WHERE d.datname = current_database());
END
$$;

ALTER TABLE belfry.cluster ADD database_identity text NOT NULL DEFAULT belfry.get_database_identity();

-- While this is true, the cluster's nodes claim nothing.
CREATE FUNCTION belfry.is_restored(cluster integer) RETURNS boolean LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RETURN (SELECT c.database_identity FROM belfry.cluster c WHERE c.id = cluster) <> belfry.get_database_identity();
END
$$;
