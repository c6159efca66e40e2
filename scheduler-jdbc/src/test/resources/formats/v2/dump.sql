

SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;

CREATE SCHEMA belfry;

CREATE TYPE belfry.row_kind AS ENUM (
    'TRIGGER',
    'ATTEMPT'
);

CREATE FUNCTION belfry.add_timer(in_cluster integer, lock_class integer, stripes bigint[], timer_job text, expected_spec text, timer_lane bigint, sub_lane bigint, unique_key boolean, timer_key text, timer_id uuid, timer_plan text, due bigint, timer_priority integer, timer_data text, timer_description text, timer_metadata text, OUT added boolean, OUT stored_spec text) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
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

CREATE FUNCTION belfry.can_write_without_savepoint() RETURNS boolean
    LANGUAGE sql STABLE
    AS $$ SELECT current_setting('transaction_isolation') = 'read committed' AND current_setting('transaction_read_only') = 'off' $$;

CREATE FUNCTION belfry.cancel_timers(in_cluster integer, timer_keys text[], timer_plan text, reason text, commits boolean) RETURNS TABLE(timer_key text, timer_job text, due bigint, occurrence_id uuid, run_id bigint, payload text)
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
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

CREATE FUNCTION belfry.get_database_identity() RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN (SELECT concat_ws('/', s.system_identifier, d.oid, 'belfry.cluster'::regclass::oid)
            FROM pg_control_system() s, pg_database d WHERE d.datname = current_database());
END
$$;

CREATE FUNCTION belfry.get_history_start(in_cluster integer, job text) RETURNS bigint
    LANGUAGE sql
    AS $$
SELECT greatest(coalesce(r.history_since, c.history_since), belfry.now_us(c.id) / 1000 - coalesce(r.retention, c.retention))
FROM belfry.cluster c LEFT JOIN belfry.job_retention r ON r.job_key = job WHERE c.id = in_cluster
$$;

CREATE FUNCTION belfry.get_occurrence_id(trigger_id uuid, nominal_at bigint) RETURNS uuid
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT encode(substr(uuid_send(trigger_id), 1, 8) || int8send(
        ('x' || encode(substr(uuid_send(trigger_id), 9), 'hex'))::bit(64)::bigint # (nominal_at & 72057594037927935)), 'hex')::uuid
$$;

CREATE FUNCTION belfry.get_timer_payload(key text, data text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$ SELECT CASE WHEN belfry.is_timer_key(key) THEN data END $$;

CREATE FUNCTION belfry.is_recurring(plan text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT strpos(plan, '"type":"once"') = 0 AND strpos(plan, '"repeatCount":0}') = 0 AND strpos(plan, '"repeatCount":0,') = 0
$$;

CREATE FUNCTION belfry.is_restored(cluster integer) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN (SELECT c.database_identity FROM belfry.cluster c WHERE c.id = cluster) <> belfry.get_database_identity();
END
$$;

CREATE FUNCTION belfry.is_timer_key(key text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$ SELECT split_part(split_part(key, E'\1', 2), ':', 1) = 'timers' $$;

CREATE FUNCTION belfry.is_timer_key_used(timer_key text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    RETURN EXISTS (SELECT FROM belfry.history WHERE trigger_key = timer_key COLLATE "C" AND belfry.is_timer_key(trigger_key))
        OR EXISTS (SELECT FROM belfry.attention WHERE trigger_key = timer_key COLLATE "C" AND belfry.is_timer_key(trigger_key))
        OR EXISTS (SELECT FROM belfry.deleted_trigger WHERE key = timer_key COLLATE "C" AND belfry.is_timer_key(key));
END
$$;

CREATE FUNCTION belfry.list_sub_lanes(lane_id bigint, low bigint DEFAULT NULL::bigint, high bigint DEFAULT NULL::bigint) RETURNS SETOF bigint
    LANGUAGE plpgsql STABLE ROWS 2
    SET enable_seqscan TO 'off'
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

CREATE FUNCTION belfry.now_us(cluster integer) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN floor(date_part('epoch', clock_timestamp()) * 1000000)::bigint
        + 1000 * (SELECT c.clock_offset FROM belfry.cluster c WHERE c.id = cluster);
END
$$;

CREATE FUNCTION belfry.real_ms() RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint $$;

CREATE FUNCTION belfry.reject_node_after_export() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1111837728, NEW.cluster);
    IF EXISTS (SELECT FROM belfry.cutover WHERE cluster = NEW.cluster AND state <> 'IMPORTED') THEN
        RAISE 'This cluster was exported to Quartz, so its state is stale. Stop Quartz and run ''belfry import-quartz --replace''.';
    END IF;
    RETURN NEW;
END
$$;

CREATE FUNCTION belfry.run_id(at bigint) RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT (at << 20) | nextval('belfry.run_counter') $$;

CREATE FUNCTION belfry.starts_paused(in_cluster integer, trigger_key text, job_key text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    trigger_group text COLLATE "C" := split_part(trigger_key, E'\1', 2);
    job_group text COLLATE "C" := split_part(job_key, E'\1', 2);
    kinds text[] := ARRAY(
        SELECT kind FROM belfry.paused_group
        WHERE (cluster, kind, name) = (in_cluster, 'TRIGGER', trigger_group)
        UNION ALL SELECT kind FROM belfry.paused_group WHERE (cluster, kind, name) = (in_cluster, 'JOB', job_group)
        UNION ALL SELECT kind FROM belfry.paused_group WHERE (cluster, kind) = (in_cluster, 'ALL'));
BEGIN
    IF 'ALL' = ANY (kinds) AND NOT 'TRIGGER' = ANY (kinds) THEN
        INSERT INTO belfry.paused_group VALUES (in_cluster, 'TRIGGER', trigger_group) ON CONFLICT DO NOTHING;
    END IF;
    RETURN kinds <> '{}';
END
$$;

CREATE TABLE belfry.alert (
    cluster integer NOT NULL,
    id bigint NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    raised_at bigint NOT NULL,
    message text NOT NULL,
    job_key text COLLATE pg_catalog."C",
    run bigint,
    state text DEFAULT 'PUBLISHED'::text NOT NULL,
    event_count bigint,
    first_raised_at bigint,
    job_count bigint,
    job_keys text[],
    job_events bigint[]
);

ALTER TABLE belfry.alert ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.alert_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.alert_window (
    cluster integer NOT NULL,
    type text NOT NULL,
    opened_at bigint NOT NULL,
    length bigint NOT NULL
);

CREATE TABLE belfry.arrival (
    job_key text NOT NULL COLLATE pg_catalog."C",
    scheduled_at bigint NOT NULL,
    due_at bigint,
    occurrence uuid DEFAULT gen_random_uuid() NOT NULL,
    arrived text[] NOT NULL,
    released boolean DEFAULT false NOT NULL,
    changed_at bigint NOT NULL,
    business_date integer,
    previous_business_date integer,
    upstream_failed boolean
);

CREATE TABLE belfry.attention (
    id bigint CONSTRAINT history_id_not_null NOT NULL,
    scheduled_at bigint CONSTRAINT history_scheduled_at_not_null NOT NULL,
    started_at bigint,
    ended_at bigint CONSTRAINT history_ended_at_not_null NOT NULL,
    occurrence uuid CONSTRAINT history_occurrence_not_null NOT NULL,
    cluster integer CONSTRAINT history_cluster_not_null NOT NULL,
    attempt integer CONSTRAINT history_attempt_not_null NOT NULL,
    job_key text CONSTRAINT history_job_key_not_null NOT NULL COLLATE pg_catalog."C",
    trigger_key text COLLATE pg_catalog."C",
    cause text CONSTRAINT history_cause_not_null NOT NULL,
    outcome text CONSTRAINT history_outcome_not_null NOT NULL,
    node_name text,
    error text,
    result text,
    progress double precision,
    log text,
    skipped_through bigint,
    skipped_count bigint,
    attempt_json text,
    timer_data text,
    resumed boolean,
    business_date integer,
    previous_business_date integer,
    parent uuid,
    shard_index integer,
    shard_count integer,
    shard_node integer,
    delayed_by text,
    trace_id text
);

CREATE TABLE belfry.audit (
    cluster integer NOT NULL,
    id bigint NOT NULL,
    made_at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    before text,
    after text,
    job_key text COLLATE pg_catalog."C"
);

ALTER TABLE belfry.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.backlog_sample (
    sampled_at bigint NOT NULL,
    due bigint NOT NULL,
    cluster integer NOT NULL,
    job_key text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE belfry.calendar (
    key text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL,
    version bigint NOT NULL,
    origin text,
    declared text
);

CREATE TABLE belfry.cluster (
    id integer NOT NULL,
    name text NOT NULL,
    clock_offset bigint DEFAULT 0 NOT NULL,
    retention bigint DEFAULT '2592000000'::bigint NOT NULL,
    history_since bigint DEFAULT 0 NOT NULL,
    owner_application text,
    purged_through bigint DEFAULT 0 NOT NULL,
    quartz_table_prefix text,
    database_identity text DEFAULT belfry.get_database_identity() NOT NULL
);

ALTER TABLE belfry.cluster ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.cluster_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.cutover (
    cluster integer NOT NULL,
    state text NOT NULL,
    source text NOT NULL,
    fingerprint text NOT NULL,
    zone text,
    recorded_at bigint NOT NULL
);

CREATE TABLE belfry.cutover_item (
    cluster integer NOT NULL,
    item text NOT NULL COLLATE pg_catalog."C",
    digest bigint NOT NULL,
    current_digest bigint
);

CREATE SEQUENCE belfry.definition_version
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE belfry.deleted_trigger (
    id uuid NOT NULL,
    deleted_at bigint NOT NULL,
    watermark bigint NOT NULL,
    previous_at bigint,
    start_at bigint NOT NULL,
    fired bigint NOT NULL,
    cluster integer NOT NULL,
    declared boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE belfry.delivery (
    cluster integer NOT NULL,
    subscriber text NOT NULL,
    alert bigint NOT NULL,
    due_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    tries integer DEFAULT 0 NOT NULL
);

CREATE TABLE belfry.dependency (
    upstream text NOT NULL COLLATE pg_catalog."C",
    downstream text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL
);

ALTER TABLE belfry.dependency ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.dependency_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.format (
    version integer NOT NULL,
    oldest_compatible integer NOT NULL
);

CREATE TABLE belfry.history (
    id bigint NOT NULL,
    scheduled_at bigint NOT NULL,
    started_at bigint,
    ended_at bigint NOT NULL,
    occurrence uuid NOT NULL,
    cluster integer NOT NULL,
    attempt integer NOT NULL,
    job_key text NOT NULL COLLATE pg_catalog."C",
    trigger_key text COLLATE pg_catalog."C",
    cause text NOT NULL,
    outcome text NOT NULL,
    node_name text,
    error text,
    result text,
    progress double precision,
    log text,
    skipped_through bigint,
    skipped_count bigint,
    attempt_json text,
    timer_data text,
    resumed boolean,
    business_date integer,
    previous_business_date integer,
    parent uuid,
    shard_index integer,
    shard_count integer,
    shard_node integer,
    delayed_by text,
    trace_id text
)
WITH (autovacuum_vacuum_scale_factor='0.05', vacuum_truncate='false');

CREATE TABLE belfry.imported (
    item text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE belfry.instance (
    id uuid NOT NULL,
    started_at bigint NOT NULL,
    cluster integer NOT NULL,
    expired boolean DEFAULT false NOT NULL,
    application text NOT NULL,
    node_name text NOT NULL,
    phase text NOT NULL,
    job_keys text[] NOT NULL,
    trigger_keys text[] NOT NULL
);

CREATE TABLE belfry.job (
    version bigint NOT NULL,
    deadline bigint,
    sole_trigger uuid,
    durable boolean NOT NULL,
    paused boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    spec text NOT NULL,
    data text NOT NULL,
    saved_data text,
    description text,
    origin text,
    id bigint DEFAULT nextval('belfry.definition_version'::regclass) NOT NULL,
    data_version bigint,
    has_timers boolean DEFAULT false NOT NULL,
    failing boolean DEFAULT false NOT NULL,
    declared text,
    recurring boolean
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

CREATE TABLE belfry.job_retention (
    retention bigint,
    history_since bigint NOT NULL,
    purge_at bigint NOT NULL,
    cluster integer NOT NULL,
    job_key text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE belfry.job_success (
    job_key text NOT NULL COLLATE pg_catalog."C",
    succeeded_at bigint,
    checked_id bigint NOT NULL
);

CREATE TABLE belfry.lane (
    entry bigint NOT NULL,
    cluster integer NOT NULL,
    id bigint NOT NULL,
    queue text NOT NULL,
    handler text NOT NULL,
    recover boolean NOT NULL,
    format integer DEFAULT 2 NOT NULL,
    isolated boolean DEFAULT false NOT NULL,
    node integer
);

ALTER TABLE belfry.lane ALTER COLUMN entry ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.lane_entry_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.limiter (
    id bigint NOT NULL,
    sub_lane bigint,
    ready_at bigint,
    idle_at bigint DEFAULT 0,
    cluster integer NOT NULL,
    concurrency_limit integer,
    waiting boolean DEFAULT false NOT NULL,
    concurrency_bound boolean DEFAULT false NOT NULL,
    rate_limit text,
    permits bytea
)
WITH (fillfactor='70', autovacuum_vacuum_scale_factor='0.05', vacuum_truncate='false');

CREATE TABLE belfry.node (
    id integer NOT NULL,
    cluster integer NOT NULL,
    name text NOT NULL,
    info text NOT NULL,
    state text NOT NULL,
    lease bigint NOT NULL,
    joined_at bigint NOT NULL,
    renewed_at bigint NOT NULL,
    has_session boolean DEFAULT false NOT NULL,
    revocations bigint DEFAULT 0 NOT NULL,
    cleared boolean DEFAULT false NOT NULL,
    lacks text[] DEFAULT '{}'::text[] NOT NULL,
    format integer DEFAULT 1 NOT NULL
)
WITH (fillfactor='20', vacuum_truncate='false');

ALTER TABLE belfry.node ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.node_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.paused_group (
    cluster integer NOT NULL,
    kind text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE belfry.queue (
    cluster integer NOT NULL,
    name text NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    max_running integer,
    rate_limit text,
    limiter bigint,
    declared text,
    concurrency_bound boolean,
    limited_since bigint,
    limited_until bigint
);

CREATE TABLE belfry.receipt (
    made_at bigint NOT NULL,
    cluster integer NOT NULL,
    key bytea NOT NULL,
    request bytea NOT NULL,
    version bigint,
    reply bytea NOT NULL
);
ALTER TABLE ONLY belfry.receipt ALTER COLUMN reply SET STORAGE EXTERNAL;

CREATE TABLE belfry.run (
    id bigint NOT NULL,
    scheduled_at bigint NOT NULL,
    first_due_at bigint CONSTRAINT run_due_at_not_null NOT NULL,
    occurrence uuid NOT NULL,
    trigger_id uuid,
    cluster integer NOT NULL,
    node integer NOT NULL,
    priority integer NOT NULL,
    attempt integer NOT NULL,
    failures integer NOT NULL,
    durable boolean NOT NULL,
    exclusive boolean NOT NULL,
    revocable boolean NOT NULL,
    needs_follow_up boolean CONSTRAINT run_followed_not_null NOT NULL,
    job_deleted boolean DEFAULT false NOT NULL,
    node_name text,
    queue text NOT NULL,
    job_key text NOT NULL COLLATE pg_catalog."C",
    trigger_key text COLLATE pg_catalog."C",
    cause text NOT NULL,
    completion_action text CONSTRAINT run_hold_not_null NOT NULL,
    spec text NOT NULL,
    job_data text NOT NULL,
    data text NOT NULL,
    lost_start bigint,
    previous_at bigint,
    next_at bigint,
    fired bigint,
    stop text,
    progress double precision,
    log text,
    job_id bigint,
    job_version bigint,
    trigger_version bigint,
    crashes integer,
    reserved boolean,
    adopted boolean,
    metadata text,
    suspension text,
    business_date integer,
    previous_business_date integer,
    parent uuid,
    shard_index integer,
    shard_count integer,
    shard_node integer,
    saved_data text,
    limiters bigint[],
    delayed_by text,
    trace_id text
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

CREATE SEQUENCE belfry.run_counter
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    MAXVALUE 1048575
    CACHE 1
    CYCLE;

CREATE TABLE belfry.run_start (
    last_run bigint NOT NULL,
    node integer NOT NULL,
    runs bigint[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

CREATE TABLE belfry.schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);

CREATE TABLE belfry.sign_in (
    cluster integer NOT NULL,
    hash text NOT NULL,
    token_hash text,
    expires_at bigint NOT NULL,
    identity text
);

CREATE TABLE belfry.step (
    occurrence uuid NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint,
    due_at bigint,
    run bigint,
    cluster integer NOT NULL,
    step_index integer,
    is_signal boolean NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    job_key text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    state text NOT NULL,
    result text,
    settlement text,
    timer_key text COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0.05', vacuum_truncate='false');

CREATE TABLE belfry.subscriber (
    cluster integer NOT NULL,
    name text NOT NULL
);

CREATE TABLE belfry.token (
    cluster integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    digest bytea NOT NULL,
    role text NOT NULL,
    created_at bigint NOT NULL,
    created_by text NOT NULL,
    groups text[],
    queues text[],
    expires_at bigint,
    last_used_at bigint
);

CREATE TABLE belfry.trigger (
    id uuid NOT NULL,
    lane bigint NOT NULL,
    due_at bigint,
    nominal_at bigint,
    previous_at bigint,
    start_at bigint,
    end_at bigint,
    fired bigint,
    version bigint,
    priority integer NOT NULL,
    paused boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    job_key text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    plan text,
    data text NOT NULL,
    description text,
    calendars text,
    origin text,
    problem text,
    kind belfry.row_kind DEFAULT 'TRIGGER'::belfry.row_kind NOT NULL,
    metadata text,
    watermark bigint,
    declared text,
    first_due_at bigint,
    next_at bigint,
    lost_start bigint,
    trigger_id uuid,
    attempt integer,
    failures integer,
    crashes integer,
    durable boolean,
    trigger_key text COLLATE pg_catalog."C",
    cause text,
    completion_action text,
    spec text,
    job_data text,
    suspension text,
    business_date integer,
    previous_business_date integer,
    parent uuid,
    shard_index integer,
    shard_count integer,
    shard_node integer,
    node_name text,
    limiter bigint,
    manual boolean,
    limited_since bigint,
    limited_until bigint
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 1, 'OUTCOME_UNKNOWN 2timerspayout 1985976101210423296', 'OUTCOME_UNKNOWN', 1893974401286, 'Job timers/payout, scheduled for 2030-01-07T00:00:00Z, has a step whose outcome is unknown', '2timerspayout', 1985976101210423296, 'MERGED', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 2, 'OUTCOME_UNKNOWN 2timerspayout 1985976101552259073', 'OUTCOME_UNKNOWN', 1893974401286, 'Job timers/payout, scheduled for 2030-01-07T00:00:00Z, has a step whose outcome is unknown', '2timerspayout', 1985976101552259073, 'PUBLISHED', 2, 1893974401286, 1, '{2timerspayout}', '{2}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 3, 'OUT_OF_ATTEMPTS 2DEFAULTordered-failed 1985976103637876747', 'OUT_OF_ATTEMPTS', 1893974403181, 'Job ordered-failed, scheduled for 2030-01-04T16:00:00Z, did not succeed, and holds its later occurrences until it is retried or settled', '2DEFAULTordered-failed', 1985976103637876747, 'PUBLISHED', 1, 1893974403181, 1, '{2DEFAULTordered-failed}', '{1}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 4, 'OUT_OF_ATTEMPTS 2DEFAULTshard-failed ece89c70-8142-4239-8352-59c9c6db39d5 1', 'OUT_OF_ATTEMPTS', 1893974403796, 'Job shard-failed, scheduled for 2030-01-07T00:00:03.149Z, shard 1 of 2, failed, and will not be tried again', '2DEFAULTshard-failed', 1985976104211447834, 'PUBLISHED', 1, 1893974403796, 1, '{2DEFAULTshard-failed}', '{1}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 5, 'OUT_OF_ATTEMPTS 2DEFAULTshard-retried 37966a66-cbd8-4172-a226-3735bcc8c0f6 1', 'OUT_OF_ATTEMPTS', 1893974403948, 'Job shard-retried, scheduled for 2030-01-07T00:00:03.367Z, shard 1 of 2, failed, and will not be tried again', '2DEFAULTshard-retried', 1985976104211447832, 'PUBLISHED', 1, 1893974403948, 1, '{2DEFAULTshard-retried}', '{1}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 10, 'CALENDAR_EXPIRING 2DEFAULTcovered 2030-01-07', 'CALENDAR_EXPIRING', 1893974405426, 'Calendar ''covered'' covers dates only through 2030-01-07. Its triggers fire no later occurrence until it is extended', NULL, NULL, 'PUBLISHED', 1, 1893974405426, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 6, 'OUT_OF_ATTEMPTS 2DEFAULTshard-failed 1985976104112881686', 'OUT_OF_ATTEMPTS', 1893974404086, 'Job shard-failed, scheduled for 2030-01-07T00:00:03.149Z, failed. 2 shards: 1 succeeded, 1 failed (1)', '2DEFAULTshard-failed', 1985976104112881686, 'PUBLISHED', 1, 1893974404086, 1, '{2DEFAULTshard-failed}', '{1}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 7, 'OUT_OF_ATTEMPTS 2DEFAULTbroadcast-failed 1b63a7e2-aff9-48df-887f-2f5e80a27eeb 1', 'OUT_OF_ATTEMPTS', 1893974404225, 'Job broadcast-failed, scheduled for 2030-01-07T00:00:03.602Z, shard 0 of 1 (node blocked), failed, and will not be tried again', '2DEFAULTbroadcast-failed', 1985976104625635359, 'MERGED', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 8, 'OUT_OF_ATTEMPTS 2DEFAULTshard-retried 1985976104112881685', 'OUT_OF_ATTEMPTS', 1893974404829, 'Job shard-retried, scheduled for 2030-01-07T00:00:03.367Z, failed. 2 shards: 1 succeeded, 1 failed (1)', '2DEFAULTshard-retried', 1985976104112881685, 'PUBLISHED', 1, 1893974404829, 1, '{2DEFAULTshard-retried}', '{1}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 9, 'OUT_OF_ATTEMPTS 2DEFAULTbroadcast-failed 1985976104392851485', 'OUT_OF_ATTEMPTS', 1893974404898, 'Job broadcast-failed, scheduled for 2030-01-07T00:00:03.602Z, failed. 1 shard: 1 failed (blocked)', '2DEFAULTbroadcast-failed', 1985976104392851485, 'PUBLISHED', 2, 1893974404225, 1, '{2DEFAULTbroadcast-failed}', '{2}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 11, 'OUT_OF_ATTEMPTS 2timerspayout 1985978063077244983', 'OUT_OF_ATTEMPTS', 1893976271844, 'Job timers/payout, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '2timerspayout', 1985978063077244983, 'MERGED', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 12, 'OUT_OF_ATTEMPTS 2DEFAULTlimited 1985979954223906877', 'OUT_OF_ATTEMPTS', 1893978075443, 'Job limited, scheduled for 2030-01-07T00:00:00.001Z, failed, and will not be tried again', '2DEFAULTlimited', 1985979954223906877, 'PUBLISHED', 1, 1893978075443, 1, '{2DEFAULTlimited}', '{1}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 13, 'OUT_OF_ATTEMPTS 2timerspayout 1985979954189303867', 'OUT_OF_ATTEMPTS', 1893978075537, 'Job timers/payout, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '2timerspayout', 1985979954189303867, 'PUBLISHED', 2, 1893976271844, 1, '{2timerspayout}', '{2}');
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 14, 'OUT_OF_ATTEMPTS specimen', 'OUT_OF_ATTEMPTS', 1893978093651, 'A message', NULL, NULL, 'PENDING', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 24, 'CALENDAR_EXPIRING specimen', 'CALENDAR_EXPIRING', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 17, 'DATABASE_RESTORED specimen', 'DATABASE_RESTORED', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 19, 'DEADLINE_MISSED specimen', 'DEADLINE_MISSED', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 20, 'JOB_FAILING specimen', 'JOB_FAILING', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 21, 'JOB_RECOVERED specimen', 'JOB_RECOVERED', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 16, 'NODE_LOST specimen', 'NODE_LOST', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 18, 'NO_NODE_CAN_RUN specimen', 'NO_NODE_CAN_RUN', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 22, 'OCCURRENCES_MISSED specimen', 'OCCURRENCES_MISSED', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 23, 'OCCURRENCE_HELD specimen', 'OCCURRENCE_HELD', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 15, 'OUTCOME_UNKNOWN specimen', 'OUTCOME_UNKNOWN', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (2, 25, 'TRIGGER_ERROR specimen', 'TRIGGER_ERROR', 1893978093651, 'A message', NULL, NULL, 'PUBLISHED', 1, 1893978093651, 0, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 26, 'OUT_OF_ATTEMPTS 1DEFAULTFAILED 1985976100957716572', 'OUT_OF_ATTEMPTS', 1893974400570, 'Job FAILED, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '1DEFAULTFAILED', 1985976100957716572, 'PENDING', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 27, 'OUT_OF_ATTEMPTS 1DEFAULTTIMED_OUT 1985976101189451869', 'OUT_OF_ATTEMPTS', 1893974400761, 'Job TIMED_OUT, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '1DEFAULTTIMED_OUT', 1985976101189451869, 'PENDING', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 28, 'OUTCOME_UNKNOWN 1DEFAULTLOST 1985976101806014560', 'OUTCOME_UNKNOWN', 1893974401352, 'Job LOST, scheduled for 2030-01-07T00:00:00Z, lost its node, and its outcome is unknown', '1DEFAULTLOST', 1985976101806014560, 'PENDING', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 29, 'OUT_OF_ATTEMPTS 1DEFAULTout-of-attempts 1985976102139461729', 'OUT_OF_ATTEMPTS', 1893974401670, 'Job out-of-attempts, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '1DEFAULTout-of-attempts', 1985976102139461729, 'PENDING', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 30, 'OUT_OF_ATTEMPTS 1DEFAULTunscheduled 1985976102576717923', 'OUT_OF_ATTEMPTS', 1893974402100, 'Job unscheduled, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '1DEFAULTunscheduled', 1985976102576717923, 'PENDING', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 31, 'OCCURRENCES_MISSED 1DEFAULTmissed 8220f280-4a42-4d72-a958-7dfbb38cc643 2030-01-05T12:00:00Z', 'OCCURRENCES_MISSED', 1893974402449, 'Job missed missed 2 occurrences from 2030-01-05T12:00:00Z to 2030-01-06T12:00:00Z, which the misfire policy of trigger missed skipped', '1DEFAULTmissed', NULL, 'PENDING', NULL, NULL, NULL, NULL, NULL);

INSERT INTO belfry.alert_window VALUES (2, 'OUT_OF_ATTEMPTS', 1799478602644, 20000);
INSERT INTO belfry.alert_window VALUES (2, 'CALENDAR_EXPIRING', 1799478616626, 10000);
INSERT INTO belfry.alert_window VALUES (2, 'DATABASE_RESTORED', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'DEADLINE_MISSED', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'JOB_FAILING', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'NODE_LOST', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'NO_NODE_CAN_RUN', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'OCCURRENCES_MISSED', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'OCCURRENCE_HELD', 1799478616626, 5000);
INSERT INTO belfry.alert_window VALUES (2, 'OUTCOME_UNKNOWN', 1799478616626, 10000);
INSERT INTO belfry.alert_window VALUES (2, 'TRIGGER_ERROR', 1799478616626, 5000);

INSERT INTO belfry.arrival VALUES ('2DEFAULTdownstream', 1893772800000, 1893772800000, '82277ed3-4b88-41ea-a528-74093eab458c', '{}', false, 1893974403149, 21919, 21918, true);
INSERT INTO belfry.arrival VALUES ('1DEFAULTdependent', 1893974400000, 1893974400000, '7b1a8505-08cb-4fde-bd4d-2c46b3415187', '{}', false, 1893974401650, 21921, 21920, true);

INSERT INTO belfry.attention VALUES (1985976101210423296, 1893974400000, 1893974400721, 1893974401219, 'dcbc3f70-b1c7-4dda-9c3b-dd00b86a0d41', 2, 1, '2timerspayout', '2timers:payoutunknown', 'SCHEDULE', 'UNKNOWN', 'lost', 'The outcome of step "send" is unknown. Settle the step if it took effect, and otherwise retry the run
Its node shut down', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"dcbc3f70-b1c7-4dda-9c3b-dd00b86a0d41","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"unknown"},"triggerId":"dcbc3f70-b1c7-4dda-9c3b-dcb841c1d141","data":"{\"payee\":\"unknown\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"SUCCEED\",\"signalTimeout\":\"PT1H30M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.attention VALUES (1985976103637876747, 1893772800000, 1893974403068, 1893974403090, 'c72458ac-ee40-4e51-9770-3304df5952ee', 2, 1, '2DEFAULTordered-failed', '2DEFAULTordered-failed', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"c72458ac-ee40-4e51-9770-3304df5952ee","job":{"key":{"group":"DEFAULT","name":"ordered-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}},"durable":true,"data":"{\"actions\":\"FAIL\"}"},"trigger":{"group":"DEFAULT","name":"ordered-failed"},"triggerId":"c72458ac-ee40-4e51-9770-32bc32fee2ee","data":"{}","priority":5,"scheduled":"2030-01-04T16:00:00Z","due":"2030-01-04T16:00:00Z","cause":"SCHEDULE","completionAction":"NONE","number":1,"failures":0,"position":{"next":"2030-01-05T16:00:00Z","count":1},"dates":{"date":"2030-01-05","previous":"2030-01-04"},"metadata":{"request":"42"}}', NULL, NULL, 21919, 21918, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.attention VALUES (1985976104211447834, 1893974403149, 1893974403645, 1893974403647, '6376a640-8c81-3dad-a66e-ad384644ee61', 2, 1, '2DEFAULTshard-failed', NULL, 'MANUAL', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"6376a640-8c81-3dad-a66e-ad384644ee61","job":{"key":{"group":"DEFAULT","name":"shard-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","shards":2}},"durable":true,"data":"{\"actions\":\"SUCCEED,FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.149Z","due":"2030-01-07T00:00:03.149Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shard":{"parent":"ece89c70-8142-4239-8352-59c9c6db39d5","index":1,"count":2}}', NULL, NULL, NULL, NULL, 'ece89c70-8142-4239-8352-59c9c6db39d5', 1, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.attention VALUES (1985976104112881686, 1893974403149, 1893974403489, 1893974404050, 'ece89c70-8142-4239-8352-59c9c6db39d5', 2, 1, '2DEFAULTshard-failed', NULL, 'MANUAL', 'FAILED', NULL, '2 shards: 1 succeeded, 1 failed (1)', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"ece89c70-8142-4239-8352-59c9c6db39d5","job":{"key":{"group":"DEFAULT","name":"shard-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","shards":2}},"durable":true,"data":"{\"actions\":\"SUCCEED,FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.149Z","due":"2030-01-07T00:00:03.149Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shardCount":2}', NULL, NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, NULL);
INSERT INTO belfry.attention VALUES (1985976104625635359, 1893974403602, 1893974404030, 1893974404138, '29fd2f80-7285-30fb-9745-c6bb94682729', 2, 1, '2DEFAULTbroadcast-failed', NULL, 'MANUAL', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"29fd2f80-7285-30fb-9745-c6bb94682729","job":{"key":{"group":"DEFAULT","name":"broadcast-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}},"durable":true,"data":"{\"actions\":\"FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.602Z","due":"2030-01-07T00:00:03.602Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shard":{"parent":"1b63a7e2-aff9-48df-887f-2f5e80a27eeb","index":0,"count":1,"target":{"id":3,"name":"blocked"}}}', NULL, NULL, NULL, NULL, '1b63a7e2-aff9-48df-887f-2f5e80a27eeb', 0, 1, 3, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.attention VALUES (1985976104392851485, 1893974403602, 1893974403756, 1893974404884, '1b63a7e2-aff9-48df-887f-2f5e80a27eeb', 2, 1, '2DEFAULTbroadcast-failed', NULL, 'MANUAL', 'FAILED', NULL, '1 shard: 1 failed (blocked)', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"1b63a7e2-aff9-48df-887f-2f5e80a27eeb","job":{"key":{"group":"DEFAULT","name":"broadcast-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}},"durable":true,"data":"{\"actions\":\"FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.602Z","due":"2030-01-07T00:00:03.602Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shardCount":1}', NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL);
INSERT INTO belfry.attention VALUES (1985978063077244983, 1893974400000, 1893976271721, 1893976271777, '498ceb5b-d945-4f55-8939-5f235e22c135', 2, 1, '2timerspayout', '2timers:payoutfailed', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executePayout(SpecimenHandlers.java:69)
	at dev.belfry.internal.execution.TimerJob.execute(TimerJob.java:28)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"498ceb5b-d945-4f55-8939-5f235e22c135","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"failed"},"triggerId":"498ceb5b-d945-4f55-8939-5e9ba7891d35","data":"{\"payee\":\"failed\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"FAIL\",\"signalTimeout\":\"PT1H30M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"},"suspension":{"signal":"confirmed","until":"2030-01-07T02:01:08.419Z"}}', NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.attention VALUES (1985979954223906877, 1893974400001, 1893978075296, 1893978075300, '96f4cd57-47a4-4abb-bf1e-bc998e8c4df4', 2, 1, '2DEFAULTlimited', '2timersFAIL-1', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"96f4cd57-47a4-4abb-bf1e-bc998e8c4df4","job":{"key":{"group":"DEFAULT","name":"limited"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","rateLimit":"1/h","concurrencyLimit":1,"limitKey":"tenant"}},"durable":true,"data":"{\"actions\":\"SUCCEED\"}"},"trigger":{"group":"timers","name":"FAIL-1"},"triggerId":"96f4cd57-47a4-4abb-bf1e-bd21772791f5","data":"{\"actions\":\"FAIL\",\"tenant\":\"FAIL\"}","priority":5,"scheduled":"2030-01-07T00:00:00.001Z","due":"2030-01-07T00:00:00.001Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'the rate limit 1/h for tenant ''FAIL''', '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.attention VALUES (1985979954189303867, 1893974400000, 1893978075295, 1893978075406, '320551ce-3121-492a-a94a-e656ed0460e3', 2, 1, '2timerspayout', '2timers:payouttimed-out', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executePayout(SpecimenHandlers.java:69)
	at dev.belfry.internal.execution.TimerJob.execute(TimerJob.java:28)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"320551ce-3121-492a-a94a-e656ed0460e3","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"timed-out"},"triggerId":"320551ce-3121-492a-a94a-e7ee14afbce3","data":"{\"payee\":\"timed-out\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"FAIL\",\"signalTimeout\":\"PT1M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"},"suspension":{"signal":"confirmed","until":"2030-01-07T00:32:08.420Z"}}', NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.attention VALUES (1985976100957716572, 1893974400000, 1893974400000, 1893974400005, '6a3bc17c-cb55-46b0-9641-2efc3629369a', 1, 1, '1DEFAULTFAILED', '1startedFAILED', 'SCHEDULE', 'FAILED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"6a3bc17c-cb55-46b0-9641-2efc3629369a","job":{"key":{"group":"DEFAULT","name":"FAILED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"FAILED"},"triggerId":"6a3bc17c-cb55-46b0-9641-2f44cf82ea9a","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.attention VALUES (1985976101189451869, 1893974400000, 1893974400000, 1893974400005, '7077f502-f733-4b02-9bbb-4972a531ba73', 1, 1, '1DEFAULTTIMED_OUT', '1startedTIMED_OUT', 'SCHEDULE', 'TIMED_OUT', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"7077f502-f733-4b02-9bbb-4972a531ba73","job":{"key":{"group":"DEFAULT","name":"TIMED_OUT"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"TIMED_OUT"},"triggerId":"7077f502-f733-4b02-9bbb-48ca5c9a6673","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.attention VALUES (1985976101806014560, 1893974400000, 1893974400000, 1893974400005, '5333ca0c-4893-4c38-9c2f-8e63bb74f469', 1, 1, '1DEFAULTLOST', '1startedLOST', 'SCHEDULE', 'UNKNOWN', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"5333ca0c-4893-4c38-9c2f-8e63bb74f469","job":{"key":{"group":"DEFAULT","name":"LOST"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"LOST"},"triggerId":"5333ca0c-4893-4c38-9c2f-8fdb42df2869","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.attention VALUES (1985976102139461729, 1893974400000, 1893974400000, 1893974400005, '5188e464-cd2d-4805-a3ec-ea25987f8eab', 1, 1, '1DEFAULTout-of-attempts', '1startedout-of-attempts', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"5188e464-cd2d-4805-a3ec-ea25987f8eab","job":{"key":{"group":"DEFAULT","name":"out-of-attempts"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":1,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"out-of-attempts"},"triggerId":"5188e464-cd2d-4805-a3ec-eb9d61d452ab","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.attention VALUES (1985976102576717923, 1893974400000, 1893974400000, 1893974400005, 'c58af9d8-4a99-4d36-95b6-db8f981dceeb', 1, 1, '1DEFAULTunscheduled', '1startedunscheduled', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"c58af9d8-4a99-4d36-95b6-db8f981dceeb","job":{"key":{"group":"DEFAULT","name":"unscheduled"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"unscheduled"},"triggerId":"c58af9d8-4a99-4d36-95b6-da3761b612eb","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');

INSERT INTO belfry.audit OVERRIDING SYSTEM VALUE VALUES (2, 1, 1799478609622, 'blocked', 'edit', 'Calendar edited', '{"name":"edited","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","weekend":["SATURDAY","SUNDAY"]}}]}', '{"name":"edited","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","weekend":["SATURDAY","SUNDAY"],"holidays":["2030-05-01"]}}]}', NULL);
INSERT INTO belfry.audit OVERRIDING SYSTEM VALUE VALUES (2, 2, 1799478615947, 'admin', 'job.put', 'edited', '{}', '{}', '2DEFAULTedited');
INSERT INTO belfry.audit OVERRIDING SYSTEM VALUE VALUES (1, 3, 1799478620657, 'admin', 'token.create', 'viewer', NULL, '{}', NULL);

INSERT INTO belfry.backlog_sample VALUES (1893974400000, 0, 2, '');
INSERT INTO belfry.backlog_sample VALUES (1893974400000, 6, 2, '2DEFAULTlimited');

INSERT INTO belfry.calendar VALUES ('2DEFAULTcovered', '{"name":"covered","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","lastCoveredDate":"2030-01-07"}}]}', 17, NULL, NULL);
INSERT INTO belfry.calendar VALUES ('2DEFAULTedited', '{"name":"edited","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","weekend":["SATURDAY","SUNDAY"],"holidays":["2030-05-01"]}}]}', 63, NULL, '{"name":"edited","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","weekend":["SATURDAY","SUNDAY"]}}]}');
INSERT INTO belfry.calendar VALUES ('1DEFAULTall-six', '{"name":"all-six","layers":[{"zone":"Europe/Berlin","excludes":{"type":"cron","expression":"* * 5 * * ?"}},{"zone":"Europe/Berlin","excludes":{"type":"daily","from":"03:00:00","until":"04:00:00"}},{"zone":"Europe/Berlin","excludes":{"type":"weekly","days":["SATURDAY","SUNDAY"]}},{"zone":"Europe/Berlin","excludes":{"type":"monthly","days":[13]}},{"zone":"Europe/Berlin","excludes":{"type":"holidays","dates":["2030-05-01"]}},{"zone":"Europe/Berlin","excludes":{"type":"annual","days":["--12-25"]}}]}', 118, NULL, NULL);
INSERT INTO belfry.calendar VALUES ('1DEFAULTbank', '{"name":"bank","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","weekend":["SATURDAY","SUNDAY"],"holidays":["2030-01-07"],"workdays":["2030-01-12"]}}]}', 119, NULL, NULL);

INSERT INTO belfry.cluster OVERRIDING SYSTEM VALUE VALUES (3, 'EXPORTING', 0, 2592000000, 0, NULL, 0, NULL, '7728701647309909230/16384/16404');
INSERT INTO belfry.cluster OVERRIDING SYSTEM VALUE VALUES (4, 'EXPORTED', 0, 2592000000, 0, NULL, 0, NULL, '7728701647309909230/16384/16404');
INSERT INTO belfry.cluster OVERRIDING SYSTEM VALUE VALUES (2, 'lifecycle', 94499477420, 2592000000, 0, 'shop', 0, 'public.qrtz_', '7728701647309909230/16384/16404');
INSERT INTO belfry.cluster OVERRIDING SYSTEM VALUE VALUES (1, 'specimens', 94495844185, 7776000000, 0, NULL, 0, NULL, '7728701647309909230/16384/16404');

INSERT INTO belfry.cutover VALUES (3, 'EXPORTING', 'source', 'digest', NULL, 1799478616427);
INSERT INTO belfry.cutover VALUES (4, 'EXPORTED', 'source', 'digest', NULL, 1799478616647);
INSERT INTO belfry.cutover VALUES (2, 'IMPORTED', 'source', 'digest', 'Europe/Berlin', 1893978094169);

INSERT INTO belfry.cutover_item VALUES (2, 'job DEFAULT.edited', 1, 1);

INSERT INTO belfry.deleted_trigger VALUES ('65a8d3bd-660e-4424-a388-7b952d0c9250', 1893978086695, 1893978083291, 1893978083291, 1893978083291, 1, 2, true, '2DEFAULTremoved');

INSERT INTO belfry.dependency OVERRIDING SYSTEM VALUE VALUES ('2DEFAULTordered-failed', '2DEFAULTdownstream', 1);
INSERT INTO belfry.dependency OVERRIDING SYSTEM VALUE VALUES ('1DEFAULTout-of-attempts', '1DEFAULTdependent', 2);
INSERT INTO belfry.dependency OVERRIDING SYSTEM VALUE VALUES ('1DEFAULTretrying', '1DEFAULTdependent', 3);

INSERT INTO belfry.format VALUES (2, 2);

INSERT INTO belfry.history VALUES (1985976101210423296, 1893974400000, 1893974400721, 1893974401219, 'dcbc3f70-b1c7-4dda-9c3b-dd00b86a0d41', 2, 1, '2timerspayout', '2timers:payoutunknown', 'SCHEDULE', 'UNKNOWN', 'lost', 'The outcome of step "send" is unknown. Settle the step if it took effect, and otherwise retry the run
Its node shut down', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"dcbc3f70-b1c7-4dda-9c3b-dd00b86a0d41","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"unknown"},"triggerId":"dcbc3f70-b1c7-4dda-9c3b-dcb841c1d141","data":"{\"payee\":\"unknown\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"SUCCEED\",\"signalTimeout\":\"PT1H30M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976101552259073, 1893974400000, 1893974401047, 1893974401219, 'c7bf7894-ca99-49da-9529-ac956ffb3d1f', 2, 1, '2timerspayout', '2timers:payoutsettled', 'SCHEDULE', 'UNKNOWN', 'lost', 'The outcome of step "send" is unknown. Settle the step if it took effect, and otherwise retry the run
Its node shut down', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"c7bf7894-ca99-49da-9529-ac956ffb3d1f","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"settled"},"triggerId":"c7bf7894-ca99-49da-9529-ad2d9650e11f","data":"{\"payee\":\"settled\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"SUCCEED\",\"signalTimeout\":\"PT1H30M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976103154483210, 1893981600000, NULL, 1893974402575, '8f1d882d-aa14-4031-8c5e-9b2bde30ad57', 2, 1, '2timerspayout', '2timers:payoutcancelled', 'SCHEDULE', 'CANCELLED', NULL, 'It was cancelled before it started', NULL, NULL, NULL, NULL, NULL, NULL, '{"payee":"cancelled","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976102329253891, 1893974400000, 1893974401809, 1893974402518, 'fb5c7479-76f8-403e-a2ab-78d4358d23f4', 2, 1, '2timerspayout', '2timers:payoutfinished', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T00:30:02.447Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976102329253892, 1893974400000, 1893974401813, 1893974402519, '498ceb5b-d945-4f55-8939-5f235e22c135', 2, 1, '2timerspayout', '2timers:payoutfailed', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T00:30:02.438Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976102441451525, 1893974400000, 1893974401938, 1893974402518, 'cedabbcc-b968-487c-b110-e232d6198ab6', 2, 1, '2timerspayout', '2timers:payoutresumed', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T00:30:02.416Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976102566232070, 1893974400000, 1893974402034, 1893974402563, '3c66628d-892b-425f-bf9d-3d679b060776', 2, 1, '2timerspayout', '2timers:payoutawaiting', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T00:30:02.493Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976102878707721, 1893974400000, 1893974402374, 1893974402687, '320551ce-3121-492a-a94a-e656ed0460e3', 2, 1, '2timerspayout', '2timers:payouttimed-out', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T00:30:02.601Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976103637876747, 1893772800000, 1893974403068, 1893974403090, 'c72458ac-ee40-4e51-9770-3304df5952ee', 2, 1, '2DEFAULTordered-failed', '2DEFAULTordered-failed', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"c72458ac-ee40-4e51-9770-3304df5952ee","job":{"key":{"group":"DEFAULT","name":"ordered-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}},"durable":true,"data":"{\"actions\":\"FAIL\"}"},"trigger":{"group":"DEFAULT","name":"ordered-failed"},"triggerId":"c72458ac-ee40-4e51-9770-32bc32fee2ee","data":"{}","priority":5,"scheduled":"2030-01-04T16:00:00Z","due":"2030-01-04T16:00:00Z","cause":"SCHEDULE","completionAction":"NONE","number":1,"failures":0,"position":{"next":"2030-01-05T16:00:00Z","count":1},"dates":{"date":"2030-01-05","previous":"2030-01-04"},"metadata":{"request":"42"}}', NULL, NULL, 21919, 21918, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104211447833, 1893974403149, 1893974403641, 1893974403647, '6376a640-8c81-3dad-a66e-ad384644ee60', 2, 1, '2DEFAULTshard-failed', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'ece89c70-8142-4239-8352-59c9c6db39d5', 0, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104211447834, 1893974403149, 1893974403645, 1893974403647, '6376a640-8c81-3dad-a66e-ad384644ee61', 2, 1, '2DEFAULTshard-failed', NULL, 'MANUAL', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"6376a640-8c81-3dad-a66e-ad384644ee61","job":{"key":{"group":"DEFAULT","name":"shard-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","shards":2}},"durable":true,"data":"{\"actions\":\"SUCCEED,FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.149Z","due":"2030-01-07T00:00:03.149Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shard":{"parent":"ece89c70-8142-4239-8352-59c9c6db39d5","index":1,"count":2}}', NULL, NULL, NULL, NULL, 'ece89c70-8142-4239-8352-59c9c6db39d5', 1, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104211447831, 1893974403367, 1893974403647, 1893974403648, '2fcbcb6f-8c52-34d8-b162-41dffe53214a', 2, 1, '2DEFAULTshard-retried', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '37966a66-cbd8-4172-a226-3735bcc8c0f6', 0, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979971490807893, 1893978091339, 1893978091708, 1893978091751, 'fc13cd10-1a01-4bda-9ae4-2d3050dcabcd', 2, 2, '2DEFAULTcrashing', NULL, 'RECOVERY', 'LOST', 'remote', 'Its node crashed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976100957716572, 1893974400000, 1893974400000, 1893974400005, '6a3bc17c-cb55-46b0-9641-2efc3629369a', 1, 1, '1DEFAULTFAILED', '1startedFAILED', 'SCHEDULE', 'FAILED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"6a3bc17c-cb55-46b0-9641-2efc3629369a","job":{"key":{"group":"DEFAULT","name":"FAILED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"FAILED"},"triggerId":"6a3bc17c-cb55-46b0-9641-2f44cf82ea9a","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976104211447832, 1893974403367, 1893974403652, 1893974403659, '2fcbcb6f-8c52-34d8-b162-41dffe53214b', 2, 1, '2DEFAULTshard-retried', NULL, 'MANUAL', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"2fcbcb6f-8c52-34d8-b162-41dffe53214b","job":{"key":{"group":"DEFAULT","name":"shard-retried"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}},"durable":true,"data":"{\"actions\":\"SUCCEED,FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.367Z","due":"2030-01-07T00:00:03.367Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shard":{"parent":"37966a66-cbd8-4172-a226-3735bcc8c0f6","index":1,"count":2}}', NULL, NULL, NULL, NULL, '37966a66-cbd8-4172-a226-3735bcc8c0f6', 1, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104112881686, 1893974403149, 1893974403489, 1893974404050, 'ece89c70-8142-4239-8352-59c9c6db39d5', 2, 1, '2DEFAULTshard-failed', NULL, 'MANUAL', 'FAILED', NULL, '2 shards: 1 succeeded, 1 failed (1)', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"ece89c70-8142-4239-8352-59c9c6db39d5","job":{"key":{"group":"DEFAULT","name":"shard-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","shards":2}},"durable":true,"data":"{\"actions\":\"SUCCEED,FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.149Z","due":"2030-01-07T00:00:03.149Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shardCount":2}', NULL, NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976104625635358, 1893974403501, 1893974404029, 1893974404137, '78a537a1-b406-3631-b21b-2fa326812ba1', 2, 1, '2DEFAULTbroadcast-succeeded', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '31da043c-9814-4bf0-9427-b6fdab9e9de3', 0, 1, 3, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104625635360, 1893974400000, 1893974404028, 1893974404139, '7e3e773e-7455-4228-8c6e-1b669b3936d5', 2, 1, '2DEFAULTlimited', '2timersSUCCEED-0', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"actions":"SUCCEED","tenant":"SUCCEED"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104625635359, 1893974403602, 1893974404030, 1893974404138, '29fd2f80-7285-30fb-9745-c6bb94682729', 2, 1, '2DEFAULTbroadcast-failed', NULL, 'MANUAL', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"29fd2f80-7285-30fb-9745-c6bb94682729","job":{"key":{"group":"DEFAULT","name":"broadcast-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}},"durable":true,"data":"{\"actions\":\"FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.602Z","due":"2030-01-07T00:00:03.602Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shard":{"parent":"1b63a7e2-aff9-48df-887f-2f5e80a27eeb","index":0,"count":1,"target":{"id":3,"name":"blocked"}}}', NULL, NULL, NULL, NULL, '1b63a7e2-aff9-48df-887f-2f5e80a27eeb', 0, 1, 3, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104901410851, 1893974400000, 1893974404271, 1893974404277, '471ac9c4-f0da-4a4e-aeab-0c9d8cff0876', 2, 1, '2DEFAULTlimited', '2timersFAIL-0', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"actions":"SUCCEED","tenant":"FAIL"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976105082814502, 1893974400000, 1893974404438, 1893974404439, '35372032-e3ee-4bb7-814e-81f7614becfd', 2, 1, '2DEFAULTlimited', '2timersBLOCK-0', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"actions":"SUCCEED","tenant":"BLOCK"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104211447835, 1893974403501, 1893974403583, 1893974404760, '31da043c-9814-4bf0-9427-b6fdab9e9de3', 2, 1, '2DEFAULTbroadcast-succeeded', NULL, 'MANUAL', 'SUCCEEDED', NULL, NULL, '1 shard: 1 succeeded', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976105427796010, 1893974404654, 1893974404762, 1893974404762, '80d3807c-3d34-4744-8687-3da5699d5186', 2, 1, '2DEFAULTqueued', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976104112881685, 1893974403367, 1893974403489, 1893974404812, '37966a66-cbd8-4172-a226-3735bcc8c0f6', 2, 1, '2DEFAULTshard-retried', NULL, 'MANUAL', 'FAILED', NULL, '2 shards: 1 succeeded, 1 failed (1)', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"37966a66-cbd8-4172-a226-3735bcc8c0f6","job":{"key":{"group":"DEFAULT","name":"shard-retried"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}},"durable":true,"data":"{\"actions\":\"SUCCEED,FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.367Z","due":"2030-01-07T00:00:03.367Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shardCount":2}', NULL, NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976104392851485, 1893974403602, 1893974403756, 1893974404884, '1b63a7e2-aff9-48df-887f-2f5e80a27eeb', 2, 1, '2DEFAULTbroadcast-failed', NULL, 'MANUAL', 'FAILED', NULL, '1 shard: 1 failed (blocked)', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"1b63a7e2-aff9-48df-887f-2f5e80a27eeb","job":{"key":{"group":"DEFAULT","name":"broadcast-failed"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}},"durable":true,"data":"{\"actions\":\"FAIL\"}"},"data":"{}","priority":5,"scheduled":"2030-01-07T00:00:03.602Z","due":"2030-01-07T00:00:03.602Z","cause":"MANUAL","completionAction":"NONE","number":1,"failures":0,"metadata":{"request":"42"},"shardCount":1}', NULL, NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976105636462637, 1893974400000, 1893974404953, 1893974404954, '942410c5-f5eb-4f25-8568-c0d336387574', 2, 1, '2DEFAULTlimited-recurring', '2DEFAULTlimited-recurring', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985978059472240688, 1893974400000, 1893976268280, 1893976268419, 'cedabbcc-b968-487c-b110-e232d6198ab6', 2, 1, '2timerspayout', '2timers:payoutresumed', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for the signal "confirmed", until 2030-01-07T02:01:08.394Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985978059472240689, 1893974400000, 1893976268282, 1893976268459, '498ceb5b-d945-4f55-8939-5f235e22c135', 2, 1, '2timerspayout', '2timers:payoutfailed', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for the signal "confirmed", until 2030-01-07T02:01:08.419Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985978059472240690, 1893974400000, 1893976268282, 1893976268460, 'fb5c7479-76f8-403e-a2ab-78d4358d23f4', 2, 1, '2timerspayout', '2timers:payoutfinished', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for the signal "confirmed", until 2030-01-07T02:01:08.419Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985978059472240691, 1893974400000, 1893976268284, 1893976268460, '3c66628d-892b-425f-bf9d-3d679b060776', 2, 1, '2timerspayout', '2timers:payoutawaiting', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for the signal "confirmed", until 2030-01-07T02:01:08.419Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985978059472240692, 1893974400000, 1893976268287, 1893976268460, '320551ce-3121-492a-a94a-e656ed0460e3', 2, 1, '2timerspayout', '2timers:payouttimed-out', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for the signal "confirmed", until 2030-01-07T00:32:08.420Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985978063015378998, 1893974400000, 1893976271661, 1893976271720, 'fb5c7479-76f8-403e-a2ab-78d4358d23f4', 2, 1, '2timerspayout', '2timers:payoutfinished', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"payee":"finished","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985976100761632859, 1893974400000, 1893974400000, 1893974400005, '557ce754-e540-4268-a66a-f75a7c52cc64', 1, 1, '1DEFAULTSUCCEEDED', '1startedSUCCEEDED', 'SCHEDULE', 'SUCCEEDED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985978063077244983, 1893974400000, 1893976271721, 1893976271777, '498ceb5b-d945-4f55-8939-5f235e22c135', 2, 1, '2timerspayout', '2timers:payoutfailed', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executePayout(SpecimenHandlers.java:69)
	at dev.belfry.internal.execution.TimerJob.execute(TimerJob.java:28)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"498ceb5b-d945-4f55-8939-5f235e22c135","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"failed"},"triggerId":"498ceb5b-d945-4f55-8939-5e9ba7891d35","data":"{\"payee\":\"failed\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"FAIL\",\"signalTimeout\":\"PT1H30M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"},"suspension":{"signal":"confirmed","until":"2030-01-07T02:01:08.419Z"}}', NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979954085494842, 1893974404785, 1893978075137, 1893978075141, '3b332d5a-116a-431a-9140-775976cf15dc', 2, 1, '2DEFAULTqueued', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'the rate limit 1/h of queue night', '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979954223906876, 1893974400001, 1893978075294, 1893978075297, '1c373f50-0e27-452b-b551-3171e8656c3d', 2, 1, '2DEFAULTlimited', '2timersSUCCEED-1', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"actions":"SUCCEED","tenant":"SUCCEED"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'the rate limit 1/h for tenant ''SUCCEED''', '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979954223906879, 1893975000000, 1893978075295, 1893978075296, '942410c5-f5eb-4f25-8568-c0d33626aab4', 2, 1, '2DEFAULTlimited-recurring', '2DEFAULTlimited-recurring', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'the rate limit 1/h of its job', '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979954223906877, 1893974400001, 1893978075296, 1893978075300, '96f4cd57-47a4-4abb-bf1e-bc998e8c4df4', 2, 1, '2DEFAULTlimited', '2timersFAIL-1', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"96f4cd57-47a4-4abb-bf1e-bc998e8c4df4","job":{"key":{"group":"DEFAULT","name":"limited"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","rateLimit":"1/h","concurrencyLimit":1,"limitKey":"tenant"}},"durable":true,"data":"{\"actions\":\"SUCCEED\"}"},"trigger":{"group":"timers","name":"FAIL-1"},"triggerId":"96f4cd57-47a4-4abb-bf1e-bd21772791f5","data":"{\"actions\":\"FAIL\",\"tenant\":\"FAIL\"}","priority":5,"scheduled":"2030-01-07T00:00:00.001Z","due":"2030-01-07T00:00:00.001Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'the rate limit 1/h for tenant ''FAIL''', '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979954189303867, 1893974400000, 1893978075295, 1893978075406, '320551ce-3121-492a-a94a-e656ed0460e3', 2, 1, '2timerspayout', '2timers:payouttimed-out', 'SCHEDULE', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executePayout(SpecimenHandlers.java:69)
	at dev.belfry.internal.execution.TimerJob.execute(TimerJob.java:28)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, '{"occurrence":"320551ce-3121-492a-a94a-e656ed0460e3","job":{"key":{"group":"timers","name":"payout"},"spec":{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}},"durable":true,"data":"{}"},"trigger":{"group":"timers:payout","name":"timed-out"},"triggerId":"320551ce-3121-492a-a94a-e7ee14afbce3","data":"{\"payee\":\"timed-out\",\"whileSending\":\"SUCCEED\",\"afterSignal\":\"FAIL\",\"signalTimeout\":\"PT1M\"}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1},"metadata":{"request":"42"},"suspension":{"signal":"confirmed","until":"2030-01-07T00:32:08.420Z"}}', NULL, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979958263021632, 1893974400000, 1893978079113, 1893978079409, 'c7bf7894-ca99-49da-9529-ac956ffb3d1f', 2, 2, '2timerspayout', '2timers:payoutsettled', 'MANUAL', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T01:31:19.306Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979958746415171, 1893978079283, 1893978079582, 1893978079583, '2e7dc0f2-55f0-32d6-b2d7-5c9ff5b86984', 2, 1, '2DEFAULTshards', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'f6c1e230-84ed-45c3-82c0-7a95e1a27793', 0, 3, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979958746415172, 1893978079283, 1893978079584, 1893978079590, '2e7dc0f2-55f0-32d6-b2d7-5c9ff5b86985', 2, 1, '2DEFAULTshards', NULL, 'MANUAL', 'FAILED', 'blocked', 'java.lang.IllegalStateException: The action is FAIL
	at dev.belfry.jdbc.format.LifecycleSpecimens.perform(LifecycleSpecimens.java:100)
	at dev.belfry.jdbc.format.SpecimenHandlers.executeJob(SpecimenHandlers.java:76)
	at dev.belfry.internal.execution.JobInvocation.callJob(JobInvocation.java:137)
	at dev.belfry.internal.execution.JobInvocation.execute(JobInvocation.java:71)
	at dev.belfry.internal.execution.QuartzJobRunner.execute(QuartzJobRunner.java:150)
	at dev.belfry.internal.execution.ExecutionChain.invokeJob(ExecutionChain.java:49)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:34)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.jdbc.format.LifecycleSpecimens$1.interceptExecution(LifecycleSpecimens.java:92)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ExecutionChain$Invocation.proceed(ExecutionChain.java:98)
	at dev.belfry.internal.execution.MdcInterceptor.interceptExecution(MdcInterceptor.java:23)
	at dev.belfry.internal.execution.ExecutionChain.lambda$invoke$0(ExecutionChain.java:39)
	at dev.belfry.internal.execution.ProceedGuard.invoke(ProceedGuard.java:26)
	at dev.belfry.internal.execution.ExecutionChain.invoke(ExecutionChain.java:39)
	at dev.belfry.internal.execution.Interceptors.interceptExecution(Interceptors.java:61)
	at dev.belfry.internal.execution.QuartzJobRunner.run(QuartzJobRunner.java:129)
	at dev.belfry.internal.engine.RunExecutor.run(RunExecutor.java:88)
	at dev.belfry.internal.engine.WorkerPool.runQueuedRuns(WorkerPool.java:252)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:614)
	at dev.belfry.internal.engine.WorkerPool.lambda$new$1(WorkerPool.java:77)
	at java.base/java.lang.Thread.run(Thread.java:1474)
', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'f6c1e230-84ed-45c3-82c0-7a95e1a27793', 1, 3, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979958434988097, 1893978079085, 1893978079273, 1893978079694, '579def4e-0491-4769-a25d-b52423f70e78', 2, 1, '2timerspayout', '2timers:payoutsnoozed', 'SCHEDULE', 'SUSPENDED', 'blocked', 'It waits for its snooze to end at 2030-01-07T01:31:19.598Z', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979959097688139, 1893978079618, 1893978079909, 1893978079909, 'ee3d4310-ce7f-3014-b070-42ff02d24d2b', 2, 1, '2DEFAULTshard-retried', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'b89f841c-cd61-48b2-9a4a-cf6c386a0b9d', 0, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979959097688136, 1893978079495, 1893978079906, 1893978079911, '10de3b85-44a7-3c74-b605-f97e33bfaa50', 2, 1, '2DEFAULTshard-counter', NULL, 'MANUAL', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2747ba09-2e94-4c00-97dd-1e95edc02233', 0, 2, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979962794967117, 1893978083291, 1893978083430, 1893978083431, '65a8d3bd-660f-4424-a388-7a2dd4e89d8b', 2, 1, '2DEFAULTedited', '2DEFAULTedited', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979962794967118, 1893978083291, 1893978083430, 1893978083431, '65a8d3bd-660e-4424-a388-7a2dd4e89d8b', 2, 1, '2DEFAULTedited', '2DEFAULTremoved', 'SCHEDULE', 'SUCCEEDED', 'blocked', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.history VALUES (1985979971151069266, 1893978091239, 1893978091384, 1893978091426, '5bc452fe-121d-4b14-ae5a-53f43fe5caab', 2, 1, '2DEFAULTcrashing', NULL, 'MANUAL', 'LOST', 'remote', 'Its node crashed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985979971260121171, 1893978091239, 1893978091488, 1893978091535, '5bc452fe-121d-4b14-ae5a-53f43fe5caab', 2, 2, '2DEFAULTcrashing', NULL, 'RECOVERY', 'LOST', 'remote', 'Its node crashed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985979971375464532, 1893978091339, 1893978091598, 1893978091644, 'fc13cd10-1a01-4bda-9ae4-2d3050dcabcd', 2, 1, '2DEFAULTcrashing', NULL, 'MANUAL', 'LOST', 'remote', 'Its node crashed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976101189451869, 1893974400000, 1893974400000, 1893974400005, '7077f502-f733-4b02-9bbb-4972a531ba73', 1, 1, '1DEFAULTTIMED_OUT', '1startedTIMED_OUT', 'SCHEDULE', 'TIMED_OUT', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"7077f502-f733-4b02-9bbb-4972a531ba73","job":{"key":{"group":"DEFAULT","name":"TIMED_OUT"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"TIMED_OUT"},"triggerId":"7077f502-f733-4b02-9bbb-48ca5c9a6673","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976101380292702, 1893974400000, 1893974400000, 1893974400005, 'b0b4622d-1b33-4874-9a99-cd8ac9e080c2', 1, 1, '1DEFAULTCANCELLED', '1startedCANCELLED', 'SCHEDULE', 'CANCELLED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"b0b4622d-1b33-4874-9a99-cd8ac9e080c2","job":{"key":{"group":"DEFAULT","name":"CANCELLED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"CANCELLED"},"triggerId":"b0b4622d-1b33-4874-9a99-cc32304b5cc2","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976101571133535, 1893974400000, 1893974400000, 1893974400005, 'ff6bef50-da0a-4fc4-a3da-9f4d99de0a8a', 1, 1, '1DEFAULTVETOED', '1startedVETOED', 'SCHEDULE', 'VETOED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"ff6bef50-da0a-4fc4-a3da-9f4d99de0a8a","job":{"key":{"group":"DEFAULT","name":"VETOED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"VETOED"},"triggerId":"ff6bef50-da0a-4fc4-a3da-9ef56075d68a","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976101806014560, 1893974400000, 1893974400000, 1893974400005, '5333ca0c-4893-4c38-9c2f-8e63bb74f469', 1, 1, '1DEFAULTLOST', '1startedLOST', 'SCHEDULE', 'UNKNOWN', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"5333ca0c-4893-4c38-9c2f-8e63bb74f469","job":{"key":{"group":"DEFAULT","name":"LOST"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"LOST"},"triggerId":"5333ca0c-4893-4c38-9c2f-8fdb42df2869","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976102139461729, 1893974400000, 1893974400000, 1893974400005, '5188e464-cd2d-4805-a3ec-ea25987f8eab', 1, 1, '1DEFAULTout-of-attempts', '1startedout-of-attempts', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"5188e464-cd2d-4805-a3ec-ea25987f8eab","job":{"key":{"group":"DEFAULT","name":"out-of-attempts"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":1,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"out-of-attempts"},"triggerId":"5188e464-cd2d-4805-a3ec-eb9d61d452ab","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976102307233890, 1893974400000, 1893974400000, 1893974400005, 'b5e0d151-a7ad-4466-b530-594d7dd437be', 1, 1, '1DEFAULTretrying', '1startedretrying', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976102576717923, 1893974400000, 1893974400000, 1893974400005, 'c58af9d8-4a99-4d36-95b6-db8f981dceeb', 1, 1, '1DEFAULTunscheduled', '1startedunscheduled', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"c58af9d8-4a99-4d36-95b6-db8f981dceeb","job":{"key":{"group":"DEFAULT","name":"unscheduled"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"unscheduled"},"triggerId":"c58af9d8-4a99-4d36-95b6-da3761b612eb","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","completionAction":"DELETE","number":1,"failures":0,"position":{"count":1}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976102810550372, 1893974400000, 1893974400000, 1893974400005, '5155cfde-ef67-4e86-a79d-8e0f40a31f7c', 1, 1, '1DEFAULTcounter', '1DEFAULTcounter', 'SCHEDULE', 'SUCCEEDED', 'crashed', NULL, NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');
INSERT INTO belfry.history VALUES (1985976103007682662, 1893844800000, NULL, 1893974402435, '8220f280-4a42-4d72-a958-7c43427e9443', 1, 1, '1DEFAULTmissed', '1DEFAULTmissed', 'SCHEDULE', 'SKIPPED', NULL, 'misfire', NULL, NULL, NULL, 1893931200000, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.history VALUES (1985976103004536933, 1893758400000, 1893974400000, 1893974400005, '8220f280-4a42-4d72-a958-7c435f473043', 1, 1, '1DEFAULTmissed', '1DEFAULTmissed', 'SCHEDULE', 'SUCCEEDED', 'crashed', NULL, NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4bf92f3577b34da6a3ce929d0e0e4736');

INSERT INTO belfry.instance VALUES ('9e4bb118-5f5b-4927-9134-6238a8ac5795', 1893974400000, 2, false, 'shop', 'STARTING', 'STARTING', '{2DEFAULTedited}', '{2DEFAULTedited}');
INSERT INTO belfry.instance VALUES ('7528daca-ef5b-4268-8962-cce296a11108', 1893974400000, 2, false, 'shop', 'STARTED', 'STARTED', '{2DEFAULTedited}', '{2DEFAULTedited}');
INSERT INTO belfry.instance VALUES ('3454aa78-5bd0-4709-a095-62d97a2e7921', 1893974400000, 2, true, 'shop', 'STOPPED', 'STOPPED', '{2DEFAULTedited}', '{2DEFAULTedited}');

INSERT INTO belfry.job VALUES (2, NULL, NULL, true, false, '2timerspayout', '{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}}', '{}', NULL, NULL, 'timer-type', 3, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (22, NULL, NULL, true, false, '2DEFAULTdownstream', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED","after":[{"group":"DEFAULT","name":"ordered-failed"}]}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 23, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (20, NULL, NULL, true, false, '2DEFAULTordered-running', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"BLOCK"}', NULL, NULL, NULL, 21, NULL, false, false, NULL, true);
INSERT INTO belfry.job VALUES (26, NULL, NULL, true, false, '2DEFAULTshard-failed', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","shards":2}}', '{"actions":"SUCCEED,FAIL"}', NULL, NULL, NULL, 27, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (18, NULL, NULL, true, false, '2DEFAULTordered-failed', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"FAIL"}', NULL, NULL, NULL, 19, NULL, false, true, NULL, true);
INSERT INTO belfry.job VALUES (28, NULL, NULL, true, false, '2DEFAULTshard-retried', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}}', '{"actions":"SUCCEED,FAIL"}', NULL, NULL, NULL, 29, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (30, NULL, NULL, true, false, '2DEFAULTbroadcast-succeeded', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 31, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (32, NULL, NULL, true, false, '2DEFAULTbroadcast-failed', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}}', '{"actions":"FAIL"}', NULL, NULL, NULL, 33, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (34, NULL, NULL, true, false, '2DEFAULTlimited', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","rateLimit":"1/h","concurrencyLimit":1,"limitKey":"tenant"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 35, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (45, NULL, NULL, true, false, '2DEFAULTqueued', '{"handler":"specimen","recover":true,"options":{"queue":"night","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 46, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (47, NULL, NULL, true, false, '2DEFAULTlimited-recurring', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","rateLimit":"1/h"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 48, NULL, false, false, NULL, true);
INSERT INTO belfry.job VALUES (51, NULL, NULL, true, false, '2DEFAULTshards', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":2,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW","shards":3}}', '{"actions":"SUCCEED,FAIL,BLOCK"}', NULL, NULL, NULL, 52, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (53, NULL, NULL, true, false, '2DEFAULTshard-counter', '{"handler":"dev.belfry.jdbc.format.Specimens$Counter","nonConcurrent":true,"persistData":true,"options":{"queue":"default","overlap":"ALLOW","shards":2,"rateLimit":"1/h"}}', '{"count":0}', NULL, NULL, NULL, 54, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (61, NULL, NULL, true, false, '2DEFAULTedited', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","retention":"PT9600H"}}', '{"actions":"SUCCEED"}', NULL, 'An operator''s edit', 'file:jobs.yaml', 56, NULL, false, false, '{"key":{"group":"DEFAULT","name":"edited"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","retention":"PT9600H"}},"durable":true,"data":"{\"actions\":\"SUCCEED\"}"}', true);
INSERT INTO belfry.job VALUES (64, NULL, NULL, true, false, '2DEFAULTadopted', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT"}}', '{"actions":"BLOCK"}', NULL, NULL, NULL, 59, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (65, NULL, NULL, true, false, '2DEFAULTbroadcast', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}}', '{"actions":"BLOCK"}', NULL, NULL, NULL, 66, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (67, NULL, NULL, true, false, '2DEFAULTcrashing', '{"handler":"specimen","recover":true,"options":{"queue":"crashing","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 68, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (69, NULL, NULL, true, false, '2DEFAULTqueue-limited', '{"handler":"specimen","recover":true,"options":{"queue":"crashing","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 70, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (71, NULL, NULL, false, false, '2DEFAULTreserved', '{"handler":"specimen","options":{"queue":"reserved","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, 72, NULL, true, false, NULL, NULL);
INSERT INTO belfry.job VALUES (75, NULL, NULL, true, false, '1DEFAULTSUCCEEDED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 76, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (78, NULL, NULL, true, false, '1DEFAULTFAILED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 79, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (81, NULL, NULL, true, false, '1DEFAULTTIMED_OUT', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 82, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (84, NULL, NULL, true, false, '1DEFAULTCANCELLED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 85, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (87, NULL, NULL, true, false, '1DEFAULTVETOED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 88, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (90, NULL, NULL, true, false, '1DEFAULTLOST', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 91, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (93, NULL, NULL, true, false, '1DEFAULTout-of-attempts', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":1,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}}', '{}', NULL, NULL, NULL, 94, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (95, NULL, NULL, true, false, '1DEFAULTretrying', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":3,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}}', '{}', NULL, NULL, NULL, 96, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (97, 21600000, NULL, true, false, '1DEFAULTdependent', '{"handler":"specimen","recover":true,"options":{"queue":"night","timeout":"PT10M","deadline":"PT6H","overlap":"ALLOW","after":[{"group":"DEFAULT","name":"out-of-attempts"},{"group":"DEFAULT","name":"retrying"}]}}', '{}', NULL, NULL, NULL, 98, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (101, NULL, NULL, true, false, '1DEFAULTunscheduled', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 102, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (104, NULL, '5155cfde-ef67-4e86-a79d-8fb7b908c37c', false, false, '1DEFAULTcounter', '{"handler":"dev.belfry.jdbc.format.Specimens$Counter","nonConcurrent":true,"persistData":true}', '{"count":0}', '{"count":1}', NULL, NULL, 105, 107, false, false, NULL, true);
INSERT INTO belfry.job VALUES (108, NULL, NULL, true, false, '1DEFAULTmissed', '{"handler":"specimen","recover":true}', '{}', NULL, NULL, NULL, 109, NULL, false, false, NULL, true);
INSERT INTO belfry.job VALUES (111, NULL, NULL, true, false, '1DEFAULTrunning', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT"}}', '{}', NULL, NULL, NULL, 112, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (113, NULL, NULL, true, false, '1DEFAULTrunning-at-most-once', '{"handler":"specimen"}', '{}', NULL, NULL, NULL, 114, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (120, NULL, NULL, true, false, '1odd names值/%', '{"handler":"specimen"}', '{"nothing":null,"value 00":"text \u0000 文","value 01":{"@char":"c"},"value 02":true,"value 03":{"@byte":"1"},"value 04":{"@short":"2"},"value 05":3,"value 06":{"@long":"4"},"value 07":{"@float":"5.5"},"value 08":{"@double":"NaN"},"value 09":{"@bigInteger":"1000000000000000000000000000000"},"value 10":{"@bigDecimal":"10.10"},"value 11":{"@uuid":"00000000-0000-0001-0000-000000000002"},"value 12":{"@bytes":"AP8="},"value 13":{"@array":["int",["1","2"]]},"value 14":{"@array":["java.lang.String",["a"]]},"value 15":{"@date":"2030-01-07T00:00:00Z"},"value 16":{"@sqlDate":"1970-01-02T00:00:00Z"},"value 17":{"@sqlTime":"1970-01-01T00:00:01Z"},"value 18":{"@sqlTimestamp":"2030-01-07T00:00:00.123456789Z"},"value 19":{"@zonedDateTime":"2030-01-07T01:00:00.123456789+01:00[Europe/Berlin]"},"value 20":{"@instant":"2030-01-07T00:00:00.123456789Z"},"value 21":{"@localDate":"2030-01-07"},"value 22":{"@localTime":"01:00:00.123456789"},"value 23":{"@localDateTime":"2030-01-07T01:00:00.123456789"},"value 24":{"@offsetDateTime":"2030-01-07T01:00:00.123456789+01:00"},"value 25":{"@offsetTime":"01:00:00.123456789+01:00"},"value 26":{"@year":"2030"},"value 27":{"@yearMonth":"2030-01"},"value 28":{"@monthDay":"--01-07"},"value 29":{"@zoneId":"Europe/Berlin"},"value 30":{"@zoneOffset":"+01:00"},"value 31":{"@duration":"PT1M30S"},"value 32":{"@period":"P3M"},"value 33":{"@enum":["java.time.DayOfWeek","MONDAY"]},"value 34":{"@enumSet":["java.time.DayOfWeek",[{"@enum":["java.time.DayOfWeek","FRIDAY"]}]]},"value 35":{"@enumMap":["java.time.DayOfWeek",[[{"@enum":["java.time.DayOfWeek","FRIDAY"]},1]]]},"value 36":[1,{"@long":"2"}],"value 37":{"@listOf":["a"]},"value 38":{"@setOf":["a"]},"value 39":{"@mapOf":{"@@long":1}},"value 40":{"@hashSet":[1]},"value 41":{"@treeSet":[1,2]},"value 42":{"@linkedHashSet":[2,1]},"value 43":{"@hashMap":[[1,"a"]]},"value 44":{"@treeMap":{"a":1}},"value 45":{"a":1},"value 46":{"@object":["dev.belfry.jdbc.format.Specimens$Payment",{"amount":0.50,"payee":"Example Ltd"}]}}', NULL, 'It holds every kind of value', 'file:jobs.yaml', 121, NULL, false, false, NULL, true);
INSERT INTO belfry.job VALUES (123, NULL, NULL, true, false, '1timersspecimen', '{"handler":"specimen","recover":true}', '{}', NULL, NULL, NULL, 124, NULL, false, false, NULL, NULL);
INSERT INTO belfry.job VALUES (126, NULL, NULL, true, true, '1DEFAULTpaused', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"SKIP"}}', '{}', NULL, NULL, NULL, 127, NULL, false, false, NULL, NULL);

INSERT INTO belfry.job_retention VALUES (34560000000, 0, 1894064490510, 2, '2DEFAULTedited');

INSERT INTO belfry.job_success VALUES ('2DEFAULTadopted', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTbroadcast-failed', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTbroadcast-succeeded', 1893974404760, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTdownstream', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTedited', 1893978083431, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTlimited', 1893978075297, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTlimited-recurring', 1893978075296, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTordered-failed', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTordered-running', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTqueued', 1893978075141, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTshard-counter', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTshard-failed', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTshard-retried', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2DEFAULTshards', NULL, 1985976102651166726);
INSERT INTO belfry.job_success VALUES ('2timerspayout', 1893976271720, 1985976102651166726);

INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (1, 2, 8754007840665056320, 'default', 'payout', true, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (3, 2, -6597961508575037105, 'default', 'specimen', true, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (4, 2, 2144323449132692262, 'default', 'specimen', true, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (5, 2, -2647240569217797315, 'default', 'specimen', true, 2, false, 3);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (6, 2, -8457652210077454126, 'night', 'specimen', true, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (7, 2, -5061396864775340581, 'default', 'dev.belfry.jdbc.format.Specimens$Counter', false, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (8, 2, 7837696805392366226, 'default', 'specimen', true, 2, false, 4);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (9, 2, 2816932654399568070, 'crashing', 'specimen', true, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (10, 2, -2802604227550823347, 'crashing', 'specimen', true, 2, true, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (11, 2, -4574188112831693173, 'reserved', 'specimen', false, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (12, 1, 7289758455549997927, 'default', 'specimen', false, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (13, 1, -4133669690934412505, 'default', 'specimen', true, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (14, 1, -4243628919619831687, 'default', 'dev.belfry.jdbc.format.Specimens$Counter', false, 2, false, NULL);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (15, 1, 2259175258398995653, 'default', 'specimen', true, 2, false, NULL);

INSERT INTO belfry.limiter VALUES (3097862010435353706, NULL, NULL, 1893981675283, 2, NULL, false, false, '1/h', '\x00000000000001b8f9e3f09300000001');
INSERT INTO belfry.limiter VALUES (-1728814830025494115, 2144323449133287016, NULL, 1893981675353, 2, NULL, false, false, '1/h', '\x00000000000001b8f9e3f0d900000001');
INSERT INTO belfry.limiter VALUES (3784102997755051994, 2144323449131248376, 1893981675354, 1893981675353, 2, 1, true, false, '1/h', '\x00000000000001b8f9e3f0d900000001');
INSERT INTO belfry.limiter VALUES (6899290876357525454, 2144323449131248376, NULL, NULL, 2, 1, true, true, '1/h', '\x000000011b8f9e3f0690003e00000001b8f9e3f0fd00000001');
INSERT INTO belfry.limiter VALUES (495098719883378120, 2144323449131248376, 1893981675420, 1893981675419, 2, 1, true, false, '1/h', '\x00000000000001b8f9e3f11b00000001');
INSERT INTO belfry.limiter VALUES (8192894258915062874, -5061396864775445095, 1893981679969, 1893981679968, 2, NULL, true, false, '1/h', '\x00000000000001b8f9e402e000000001');

INSERT INTO belfry.node OVERRIDING SYSTEM VALUE VALUES (3, 2, 'blocked', '{"name":"blocked","workers":{"night":2,"default":30},"lease":"PT5M","remote":false}', 'ACTIVE', 300000, 1799478584218, 1799478620087, true, 0, false, '{}', 2);
INSERT INTO belfry.node OVERRIDING SYSTEM VALUE VALUES (4, 2, 'unresponsive', '{"name":"unresponsive","workers":{"default":2},"lease":"PT1H","remote":true}', 'ACTIVE', 3600000, 1799478613357, 1799478613357, false, 0, false, '{}', 2);
INSERT INTO belfry.node OVERRIDING SYSTEM VALUE VALUES (5, 2, 'remote', '{"name":"remote","workers":{"reserved":2},"lease":"PT1H","remote":true}', 'ACTIVE', 3600000, 1799478613744, 1799478613744, false, 0, false, '{}', 2);
INSERT INTO belfry.node OVERRIDING SYSTEM VALUE VALUES (6, 1, 'crashed', '{"name":"crashed","workers":{"default":1},"lease":"PT1M","remote":true}', 'ACTIVE', 60000, 1799478616850, 1799478616851, false, 0, false, '{}', 2);

INSERT INTO belfry.paused_group VALUES (1, 'TRIGGER', 'held');
INSERT INTO belfry.paused_group VALUES (1, 'JOB', 'to come');

INSERT INTO belfry.queue VALUES (2, 'night', false, 2, '1/h', 3097862010435353706, '{"name":"night","rateLimit":"1/h","concurrencyLimit":2}', false, 1893974404869, 1893978075129);
INSERT INTO belfry.queue VALUES (2, 'crashing', false, 2, NULL, -5404869853984113419, NULL, true, 1893978092900, NULL);
INSERT INTO belfry.queue VALUES (1, 'night', false, 1, NULL, 3097862010435353706, NULL, NULL, NULL, NULL);
INSERT INTO belfry.queue VALUES (1, 'shut', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

INSERT INTO belfry.receipt VALUES (1799478615990, 2, '\x01', '\x02', 3, '\x04');

INSERT INTO belfry.run VALUES (1985976103637876748, 1893772800000, 1893772800000, '80430b40-1aee-46c6-a7a0-942fcc18f670', '80430b40-1aee-46c6-a7a0-959721bf4670', 2, 3, 5, 1, 0, true, true, false, true, false, 'blocked', 'default', '2DEFAULTordered-running', '2DEFAULTordered-running', 'SCHEDULE', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"BLOCK"}', '{}', NULL, NULL, 1893859200000, 1, NULL, NULL, NULL, 21, 20, 25, NULL, NULL, NULL, '{"request":"42"}', NULL, 21919, 21918, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985976102651166727, 1893974400000, 1893974400000, '9e43664d-ada5-49b1-a388-160ed681da20', '9e43664d-ada5-49b1-a388-17b62f2a0620', 2, 3, 5, 1, 0, true, false, true, false, false, 'blocked', 'default', '2timerspayout', '2timers:payoutsending', 'SCHEDULE', 'DELETE', '{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}}', '{}', '{"payee":"sending","whileSending":"BLOCK","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, 1, NULL, NULL, NULL, 3, 2, 13, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985978063135965240, 1893974400000, 1893974400000, 'cedabbcc-b968-487c-b110-e232d6198ab6', 'cedabbcc-b968-487c-b110-e38a2fb256b6', 2, 3, 5, 1, 0, true, false, true, false, false, 'blocked', 'default', '2timerspayout', '2timers:payoutresumed', 'SCHEDULE', 'DELETE', '{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}}', '{}', '{"payee":"resumed","whileSending":"SUCCEED","afterSignal":"BLOCK","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, 1, NULL, NULL, NULL, 3, 2, 11, NULL, NULL, NULL, '{"request":"42"}', '{"signal":"confirmed","until":"2030-01-07T02:01:08.394Z"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985979954223906878, 1893974400001, 1893974400001, '30ddef8f-e61c-441f-bf5f-2a69b32bbae1', '30ddef8f-e61c-441f-bf5f-2bd14a8066e0', 2, 3, 5, 1, 0, true, false, true, false, false, 'blocked', 'default', '2DEFAULTlimited', '2timersBLOCK-1', 'SCHEDULE', 'DELETE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","rateLimit":"1/h","concurrencyLimit":1,"limitKey":"tenant"}}', '{"actions":"SUCCEED"}', '{"actions":"BLOCK","tenant":"BLOCK"}', NULL, NULL, NULL, 1, NULL, NULL, NULL, 35, 34, 43, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{6899290876357525454}', 'the rate limit 1/h for tenant ''BLOCK''', '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985979958592274498, 1893978079283, 1893978079283, 'f6c1e230-84ed-45c3-82c0-7a95e1a27793', NULL, 2, 0, 5, 1, 0, true, false, true, false, false, NULL, '', '2DEFAULTshards', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":2,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW","shards":3}}', '{"actions":"SUCCEED,FAIL,BLOCK"}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 52, 51, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979959097688138, 1893978079618, 1893978079618, 'ee3d4310-ce7f-3014-b070-42ff02d24d2a', NULL, 2, 3, 5, 1, 0, true, false, false, false, false, 'blocked', 'default', '2DEFAULTshard-retried', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}}', '{"actions":"SUCCEED,FAIL"}', '{"actions":"SUCCEED,BLOCK"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 29, 28, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, 'b89f841c-cd61-48b2-9a4a-cf6c386a0b9d', 1, 2, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985979958746415173, 1893978079283, 1893978079283, '2e7dc0f2-55f0-32d6-b2d7-5c9ff5b86986', NULL, 2, 3, 5, 1, 0, true, false, true, false, false, 'blocked', 'default', '2DEFAULTshards', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":2,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW","shards":3}}', '{"actions":"SUCCEED,FAIL,BLOCK"}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 52, 51, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, 'f6c1e230-84ed-45c3-82c0-7a95e1a27793', 2, 3, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985979958980247623, 1893978079618, 1893978079618, 'b89f841c-cd61-48b2-9a4a-cf6c386a0b9d', NULL, 2, 0, 5, 1, 0, true, true, false, true, false, NULL, '', '2DEFAULTshard-retried', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}}', '{"actions":"SUCCEED,FAIL"}', '{"actions":"SUCCEED,BLOCK"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 29, 28, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979958980247622, 1893978079495, 1893978079495, '2747ba09-2e94-4c00-97dd-1e95edc02233', NULL, 2, 0, 5, 1, 0, true, true, false, true, false, NULL, '', '2DEFAULTshard-counter', NULL, 'MANUAL', 'NONE', '{"handler":"dev.belfry.jdbc.format.Specimens$Counter","nonConcurrent":true,"persistData":true,"options":{"queue":"default","overlap":"ALLOW","shards":2,"rateLimit":"1/h"}}', '{"count":0}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 54, 53, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, 2, NULL, '{"count":1}', NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979962880950351, 1893978083441, 1893978083441, '64ce4f8d-1f5c-4fbd-b5af-55f659ad3a2b', NULL, 2, 3, 5, 1, 0, true, true, false, true, false, 'blocked', 'default', '2DEFAULTadopted', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true}', '{"actions":"BLOCK"}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 59, 58, 0, NULL, NULL, true, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985979970646704208, 1893978090848, 1893978090848, '15344c97-854c-4133-ab6f-00561f348180', NULL, 2, 0, 5, 1, 0, true, false, true, false, false, NULL, '', '2DEFAULTbroadcast', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}}', '{"actions":"BLOCK"}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 66, 65, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979970775679057, 1893978090848, 1893978090848, '4a552c95-5297-303d-9829-557fe6e3acf2', NULL, 2, 3, 5, 1, 0, true, false, true, false, false, 'blocked', 'default', '2DEFAULTbroadcast', NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}}', '{"actions":"BLOCK"}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 66, 65, 0, NULL, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, '15344c97-854c-4133-ab6f-00561f348180', 0, 2, 3, NULL, NULL, NULL, '0af7651916cd43dd8448eb211c80319c');
INSERT INTO belfry.run VALUES (1985979972409360470, 1893978091239, 1893978091239, '5bc452fe-121d-4b14-ae5a-53f43fe5caab', NULL, 2, 5, 5, 3, 0, true, false, true, false, false, 'remote', 'crashing', '2DEFAULTcrashing', NULL, 'RECOVERY', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"crashing","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', '{}', 1893978091488, NULL, NULL, NULL, NULL, NULL, NULL, 68, 67, 0, 2, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979972737564759, 1893978091339, 1893978091339, 'fc13cd10-1a01-4bda-9ae4-2d3050dcabcd', NULL, 2, 5, 5, 3, 0, true, false, true, true, false, 'remote', 'crashing', '2DEFAULTcrashing', NULL, 'RECOVERY', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"crashing","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', '{}', 1893978091708, NULL, NULL, NULL, NULL, NULL, NULL, 68, 67, 0, 2, NULL, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979972939939929, 1893974400000, 1893974400000, '018581d9-d3a2-4066-98b6-5a86ce59e0a2', '018581d9-d3a2-4066-98b6-5b3e37f23ca2', 2, 5, 5, 1, 0, false, false, false, false, false, 'remote', 'reserved', '2DEFAULTreserved', '2timersreserved-2', 'SCHEDULE', 'DELETE', '{"handler":"specimen","options":{"queue":"reserved","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', '{}', NULL, NULL, NULL, 1, NULL, NULL, NULL, 72, 71, 74, NULL, true, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985979972939939930, 1893974400000, 1893974400000, '11094de4-dcd4-47a5-a7ed-3eac20ede99a', '11094de4-dcd4-47a5-a7ed-3f14d946359a', 2, 5, 5, 1, 0, false, false, false, false, false, 'remote', 'reserved', '2DEFAULTreserved', '2timersreserved-1', 'SCHEDULE', 'DELETE', '{"handler":"specimen","options":{"queue":"reserved","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', '{}', NULL, NULL, NULL, 1, NULL, NULL, NULL, 72, 71, 73, NULL, true, NULL, '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985976103330644071, 1893974400000, 1893974400000, '3bc4a5d5-66d0-444f-b940-ead48a0456a7', '3bc4a5d5-66d0-444f-b940-eb6c73af8aa7', 1, 6, 5, 1, 0, true, true, false, true, false, 'crashed', 'default', '1DEFAULTrunning', '1startedrunning', 'SCHEDULE', 'DELETE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT"}}', '{}', '{}', NULL, NULL, NULL, 1, NULL, 0.25, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"so far"}]', 112, 111, 115, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.run VALUES (1985976167618838633, 1893974460000, 1893974460000, 'c4c952d9-0866-4d5c-b0d1-db9cce1841b1', 'c4c952d9-0866-4d5c-b0d1-da2437b487d1', 1, 6, 5, 1, 0, true, false, false, false, false, 'crashed', 'default', '1DEFAULTrunning-at-most-once', '1DEFAULTlast', 'SCHEDULE', 'DELETE', '{"handler":"specimen"}', '{}', '{}', NULL, NULL, NULL, 1, NULL, NULL, NULL, 114, 113, 117, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

INSERT INTO belfry.run_start VALUES (1985979972939939929, 5, '{1985979972939939929}');

INSERT INTO belfry.schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"belfry"', NULL, 'scheduler', '2027-01-09 07:09:41.153483', 0, true);
INSERT INTO belfry.schema_history VALUES (1, '1', 'scheduler', 'SQL', 'V1__scheduler.sql', 510925046, 'scheduler', '2027-01-09 07:09:41.153483', 95, true);
INSERT INTO belfry.schema_history VALUES (2, '2', 'lifecycle', 'SQL', 'V2__lifecycle.sql', -986997365, 'scheduler', '2027-01-09 07:09:41.153483', 180, true);

INSERT INTO belfry.sign_in VALUES (2, 'user', NULL, 4909878615861, '{"name":"user"}');
INSERT INTO belfry.sign_in VALUES (2, 'token', 'hash', 4909878615901, NULL);

INSERT INTO belfry.step VALUES ('579def4e-0491-4769-a25d-b52423f70e78', 1893978079498, 1893978079581, NULL, 1985979958434988097, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('dcbc3f70-b1c7-4dda-9c3b-dd00b86a0d41', 1893974400000, NULL, NULL, 1985976101210423296, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'UNKNOWN', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('498ceb5b-d945-4f55-8939-5f235e22c135', 1893974401844, 1893974401956, NULL, 1985976102329253892, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"receipt"', NULL, NULL);
INSERT INTO belfry.step VALUES ('fb5c7479-76f8-403e-a2ab-78d4358d23f4', 1893974401849, 1893974402036, NULL, 1985976102329253891, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"receipt"', NULL, NULL);
INSERT INTO belfry.step VALUES ('cedabbcc-b968-487c-b110-e232d6198ab6', 1893974401939, 1893974402040, NULL, 1985976102441451525, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"receipt"', NULL, NULL);
INSERT INTO belfry.step VALUES ('498ceb5b-d945-4f55-8939-5f235e22c135', 1893974402053, 1893974402053, NULL, 1985976102329253892, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('9e43664d-ada5-49b1-a388-160ed681da20', 1893974402115, NULL, NULL, 1985976102651166727, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'RUNNING', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('fb5c7479-76f8-403e-a2ab-78d4358d23f4', 1893974402127, 1893974402127, NULL, 1985976102329253891, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('3c66628d-892b-425f-bf9d-3d679b060776', 1893974402039, 1893974402128, NULL, 1985976102566232070, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"receipt"', NULL, NULL);
INSERT INTO belfry.step VALUES ('cedabbcc-b968-487c-b110-e232d6198ab6', 1893974402128, 1893974402128, NULL, 1985976102441451525, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('3c66628d-892b-425f-bf9d-3d679b060776', 1893974402247, 1893974402247, NULL, 1985976102566232070, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('cedabbcc-b968-487c-b110-e232d6198ab6', 1893974402249, 1893974402389, NULL, 1985976102441451525, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('a90bfbdb-f018-4178-883c-b2436df9b6ac', 1893974402344, 1893974402344, NULL, NULL, 2, NULL, true, 'confirmed', '2timerspayout', 'SIGNAL', 'FINISHED', '"early"', NULL, '2timers:payoutsignalled');
INSERT INTO belfry.step VALUES ('fb5c7479-76f8-403e-a2ab-78d4358d23f4', 1893974402253, 1893974402417, NULL, 1985976102329253891, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('498ceb5b-d945-4f55-8939-5f235e22c135', 1893974402251, 1893974402409, NULL, 1985976102329253892, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('3c66628d-892b-425f-bf9d-3d679b060776', 1893974402349, 1893974402474, NULL, 1985976102566232070, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('320551ce-3121-492a-a94a-e656ed0460e3', 1893974402375, 1893974402448, NULL, 1985976102878707721, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"receipt"', NULL, NULL);
INSERT INTO belfry.step VALUES ('320551ce-3121-492a-a94a-e656ed0460e3', 1893974402513, 1893974402513, NULL, 1985976102878707721, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('320551ce-3121-492a-a94a-e656ed0460e3', 1893974402561, 1893974402590, NULL, 1985976102878707721, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('cedabbcc-b968-487c-b110-e232d6198ab6', 1893974402416, 1893976268354, 1893976202416, 1985976102441451525, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('3c66628d-892b-425f-bf9d-3d679b060776', 1893974402493, 1893976268363, 1893976202493, 1985976102566232070, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('fb5c7479-76f8-403e-a2ab-78d4358d23f4', 1893974402447, 1893976268369, 1893976202447, 1985976102329253891, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('498ceb5b-d945-4f55-8939-5f235e22c135', 1893974402438, 1893976268371, 1893976202438, 1985976102329253892, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('320551ce-3121-492a-a94a-e656ed0460e3', 1893974402601, 1893976268374, 1893976202601, 1985976102878707721, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('579def4e-0491-4769-a25d-b52423f70e78', 1893978079598, NULL, 1893979879598, 1985979958434988097, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'WAITING', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('3c66628d-892b-425f-bf9d-3d679b060776', 1893976268419, NULL, 1893981668419, 1985978059472240691, 2, 4, true, 'confirmed', '2timerspayout', 'SIGNAL', 'WAITING', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('fb5c7479-76f8-403e-a2ab-78d4358d23f4', 1893976268419, 1893976271577, 1893981668419, 1985978059472240690, 2, 4, true, 'confirmed', '2timerspayout', 'SIGNAL', 'FINISHED', '"yes"', NULL, NULL);
INSERT INTO belfry.step VALUES ('498ceb5b-d945-4f55-8939-5f235e22c135', 1893976268419, 1893976271627, 1893981668419, 1985978059472240689, 2, 4, true, 'confirmed', '2timerspayout', 'SIGNAL', 'FINISHED', '"yes"', NULL, NULL);
INSERT INTO belfry.step VALUES ('cedabbcc-b968-487c-b110-e232d6198ab6', 1893976268394, 1893976271691, 1893981668394, 1985978059472240688, 2, 4, true, 'confirmed', '2timerspayout', 'SIGNAL', 'FINISHED', '"yes"', NULL, NULL);
INSERT INTO belfry.step VALUES ('320551ce-3121-492a-a94a-e656ed0460e3', 1893976268420, 1893978075339, 1893976328420, 1985978059472240692, 2, 4, true, 'confirmed', '2timerspayout', 'SIGNAL', 'TIMED_OUT', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('c7bf7894-ca99-49da-9529-ac956ffb3d1f', 1893974400000, 1893978078970, NULL, 1985976101552259073, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"by hand"', 'Checked', NULL);
INSERT INTO belfry.step VALUES ('c7bf7894-ca99-49da-9529-ac956ffb3d1f', 1893978079168, 1893978079169, NULL, 1985979958263021632, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('c7bf7894-ca99-49da-9529-ac956ffb3d1f', 1893978079221, 1893978079290, NULL, 1985979958263021632, 2, 2, false, 'book', '2timerspayout', 'TRANSACTIONAL', 'FINISHED', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('c7bf7894-ca99-49da-9529-ac956ffb3d1f', 1893978079306, NULL, 1893979879306, 1985979958263021632, 2, 3, false, 'delay', '2timerspayout', 'SNOOZE', 'WAITING', NULL, NULL, NULL);
INSERT INTO belfry.step VALUES ('579def4e-0491-4769-a25d-b52423f70e78', 1893978079276, 1893978079318, NULL, 1985979958434988097, 2, 0, false, 'send', '2timerspayout', 'AT_MOST_ONCE', 'FINISHED', '"receipt"', NULL, NULL);
INSERT INTO belfry.step VALUES ('579def4e-0491-4769-a25d-b52423f70e78', 1893978079419, 1893978079420, NULL, 1985979958434988097, 2, 1, false, 'notify', '2timerspayout', 'PLAIN', 'FINISHED', NULL, NULL, NULL);

INSERT INTO belfry.subscriber VALUES (1, 'pager');

INSERT INTO belfry.token VALUES (2, 'worker', '\x02', 'WORKER', 1799478615790, 'admin', '{}', '{night}', 1799478615791, NULL);
INSERT INTO belfry.token VALUES (2, 'producer', '\x01', 'PRODUCER', 1799478615756, 'admin', '{payout}', '{}', NULL, 1799478615825);
INSERT INTO belfry.token VALUES (1, 'viewer', '\x0000000000000000000000000000000000000000000000000000000000000000', 'VIEWER', 1799478620597, 'admin', '{}', '{}', NULL, NULL);

INSERT INTO belfry.trigger VALUES ('cedabbcc-b968-487c-b110-e38a2fb256b6', 8754007840665056320, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 11, 5, false, '2timers:payoutresumed', '2timerspayout', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"payee":"resumed","whileSending":"SUCCEED","afterSignal":"BLOCK","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('3c66628d-892b-425f-bf9d-3cdf62addb76', 8754007840665056320, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 12, 5, false, '2timers:payoutawaiting', '2timerspayout', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"payee":"awaiting","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9e43664d-ada5-49b1-a388-17b62f2a0620', 8754007840665056320, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 13, 5, false, '2timers:payoutsending', '2timerspayout', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"payee":"sending","whileSending":"BLOCK","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('a90bfbdb-f018-4178-883c-b3fb97e00fac', 8754007840665056320, 1893981600000, 1893981600000, NULL, 1893981600000, NULL, 0, 15, 5, false, '2timers:payoutsignalled', '2timerspayout', 'READY', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"payee":"signalled","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('65a8d3bd-660f-4424-a388-7b952d0c9250', 2144323449132692262, 1894064483291, 1894064483291, 1893978083291, 1893978083291, NULL, 1, 60, 9, false, '2DEFAULTedited', '2DEFAULTedited', 'READY', '{"schedule":{"type":"simple","interval":"PT24H","repeatCount":-1},"zone":"Etc/UTC"}', '{}', NULL, NULL, 'file:jobs.yaml', NULL, 'TRIGGER', '{"request":"42"}', 1893978083291, '{"key":{"group":"DEFAULT","name":"edited"},"job":{"group":"DEFAULT","name":"edited"},"timing":{"plan":{"schedule":{"type":"simple","interval":"PT24H","repeatCount":-1},"zone":"Etc/UTC"},"start":"2030-01-07T01:01:23.291Z"},"priority":5,"data":"{}","metadata":{"request":"42"}}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('4a552c95-5297-303d-9829-557fe6e3acf3', 7837696805392366227, 1893978090848, 1893978090848, NULL, NULL, NULL, NULL, NULL, 5, false, '24a552c95-5297-303d-9829-557fe6e3acf3', '2DEFAULTbroadcast', 'READY', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893978090848, NULL, NULL, NULL, 1, 0, NULL, true, NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ALLOW","broadcast":true}}', '{"actions":"BLOCK"}', NULL, NULL, NULL, '15344c97-854c-4133-ab6f-00561f348180', 1, 2, 4, 'unresponsive', NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('b035dd6f-e89c-4d68-8f7c-2fad35224ce0', 2816932654399568071, 1893978092757, 1893978092757, NULL, NULL, NULL, NULL, NULL, 5, false, '2b035dd6f-e89c-4d68-8f7c-2fad35224ce0', '2DEFAULTqueue-limited', 'READY', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893978092757, NULL, NULL, NULL, 1, 0, NULL, true, NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"crashing","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('1d2c1336-6c29-434b-a220-6bace09dbfff', 2816932654399568071, 1893978092842, 1893978092842, NULL, NULL, NULL, NULL, NULL, 5, false, '21d2c1336-6c29-434b-a220-6bace09dbfff', '2DEFAULTqueue-limited', 'READY', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893978092842, NULL, NULL, NULL, 1, 0, NULL, true, NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"crashing","overlap":"ALLOW"}}', '{"actions":"SUCCEED"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('018581d9-d3a2-4066-98b6-5b3e37f23ca2', -4574188112831693173, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 74, 5, false, '2timersreserved-2', '2DEFAULTreserved', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('b5e0d151-a7ad-4466-b530-58f5847febbe', -4133669690934412505, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 100, 5, false, '1startedretrying', '1DEFAULTretrying', 'FINISHING', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('b5e0d151-a7ad-4466-b530-594d7dd437be', -4133669690934412505, 1893978175872, 1893974400000, NULL, NULL, NULL, 1, NULL, 5, false, '1b5e0d151-a7ad-4466-b530-594d7dd437be', '1DEFAULTretrying', 'READY', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', NULL, NULL, NULL, 1893974400000, NULL, NULL, 'b5e0d151-a7ad-4466-b530-58f5847febbe', 2, 1, NULL, true, '1startedretrying', 'RETRY', 'DELETE', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":3,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}}', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('c58af9d8-4a99-4d36-95b6-da3761b612eb', 7289758455549997927, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 103, 5, false, '1startedunscheduled', '1DEFAULTunscheduled', 'STOPPED', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('5155cfde-ef67-4e86-a79d-8fb7b908c37c', -4243628919619831687, 1894060800000, 1894060800000, 1893974400000, 1893974400000, NULL, 1, 106, 5, false, '1DEFAULTcounter', '1DEFAULTcounter', 'READY', '{"schedule":{"type":"simple","interval":"PT24H","repeatCount":-1},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('8220f280-4a42-4d72-a958-7dfbb38cc643', -4133669690934412505, 1894017600000, 1894017600000, 1893974402435, 1893758400000, NULL, 1, 110, 5, false, '1DEFAULTmissed', '1DEFAULTmissed', 'READY', '{"schedule":{"type":"simple","interval":"PT24H","repeatCount":-1},"zone":"Etc/UTC"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, 1893931200000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('3bc4a5d5-66d0-444f-b940-eb6c73af8aa7', 2259175258398995653, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 115, 5, false, '1startedrunning', '1DEFAULTrunning', 'FINISHING', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('595f05a1-4e18-4c7a-a4e5-cf47ca8d3368', 2259175258398995652, 1893974402827, 1893974402827, NULL, 1893974402827, NULL, 0, 116, 5, false, '1DEFAULTMT_477416f2-a36c-47e5-8928-45b403d81761', '1DEFAULTrunning', 'BLOCKED', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('c4c952d9-0866-4d5c-b0d1-da2437b487d1', 7289758455549997927, NULL, NULL, 1893974460000, 1893974460000, NULL, 1, 117, 5, false, '1DEFAULTlast', '1DEFAULTrunning-at-most-once', 'FINISHING', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, 1893974460000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8e8-4a28-a980-60fffe7d28a7', 7289758455549997927, 1894060800000, 1894060800000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulescalendars', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"@daily","dialect":"unix"},"calendars":["bank","all-six"],"misfire":"skip","misfireThreshold":"PT168H"}', '{"kind":"calendars"}', 'A calendars trigger', 'bankall-six', 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8e9-4a28-a980-60fffe7d28a7', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulescounted', '1odd names值/%', 'READY', '{"schedule":{"type":"simple","interval":"PT20H","repeatCount":9},"zone":"Etc/UTC","misfire":"now-with-existing-count"}', '{"kind":"counted"}', 'A counted trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8ea-4a28-a980-60fffe7d28a7', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulesdelay', '1odd names值/%', 'READY', '{"schedule":{"type":"delay","delay":"PT20H"},"zone":"Etc/UTC"}', '{"kind":"delay"}', 'A delay trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8eb-4a28-a980-60fffe7d28a7', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulesmonthly', '1odd names值/%', 'READY', '{"schedule":{"type":"calendar","interval":1,"unit":"MONTHS"},"zone":"Europe/Berlin","misfire":"smart"}', '{"kind":"monthly"}', 'A monthly trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8ec-4a28-a980-60fffe7d28a7', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulesonce', '1odd names值/%', 'READY', '{"schedule":{"type":"once"},"zone":"Etc/UTC"}', '{"kind":"once"}', 'A once trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8ed-4a28-a980-60fffe7d28a7', 7289758455549997927, 1894014000000, 1894014000000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulesquartz', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"0 0 12 ? * MON-FRI","dialect":"quartz"},"zone":"Europe/Berlin","misfire":"fire-all"}', '{"kind":"quartz"}', 'A quartz trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8ee-4a28-a980-60fffe7d28a7', 7289758455549997927, 1894017646407, 1894017600000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulesspring', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"0 0 12 * * 1","dialect":"spring"},"jitter":"PT5M"}', '{"kind":"spring"}', 'A spring trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('80430b40-1aee-46c6-a7a0-959721bf4670', -6597961508575037105, 1894032000000, 1894032000000, 1893945600000, 1893715200000, NULL, 3, 25, 5, false, '2DEFAULTordered-running', '2DEFAULTordered-running', 'READY', '{"schedule":{"type":"cron","expression":"@daily","dialect":"unix"},"zone":"Asia/Shanghai","calendars":["covered"],"misfire":"fire-all"}', '{}', NULL, 'covered', NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893945600000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('80430b40-1aee-46c6-a7a0-942fd3714a70', -6597961508575037105, 1893859200000, 1893859200000, 1893772800000, NULL, NULL, 2, NULL, 5, false, '280430b40-1aee-46c6-a7a0-942fd3714a70', '2DEFAULTordered-running', 'HELD', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893859200000, 1893945600000, NULL, '80430b40-1aee-46c6-a7a0-959721bf4670', 1, 0, NULL, true, '2DEFAULTordered-running', 'SCHEDULE', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"BLOCK"}', NULL, 21920, 21919, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('c72458ac-ee40-4e51-9770-32bc32fee2ee', -6597961508575037105, 1894032000000, 1894032000000, 1893945600000, 1893715200000, NULL, 3, 24, 5, false, '2DEFAULTordered-failed', '2DEFAULTordered-failed', 'READY', '{"schedule":{"type":"cron","expression":"@daily","dialect":"unix"},"zone":"Asia/Shanghai","calendars":["covered"],"misfire":"fire-all"}', '{}', NULL, 'covered', NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893945600000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('c72458ac-ee40-4e51-9770-3304c030eeee', -6597961508575037105, 1893859200000, 1893859200000, 1893772800000, NULL, NULL, 2, NULL, 5, false, '2c72458ac-ee40-4e51-9770-3304c030eeee', '2DEFAULTordered-failed', 'HELD', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893859200000, 1893945600000, NULL, 'c72458ac-ee40-4e51-9770-32bc32fee2ee', 1, 0, NULL, true, '2DEFAULTordered-failed', 'SCHEDULE', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"FAIL"}', NULL, 21920, 21919, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('80430b40-1aee-46c6-a7a0-942fd64b2e70', -6597961508575037105, 1893945600000, 1893945600000, 1893859200000, NULL, NULL, 3, NULL, 5, false, '280430b40-1aee-46c6-a7a0-942fd64b2e70', '2DEFAULTordered-running', 'HELD', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893945600000, 1894032000000, NULL, '80430b40-1aee-46c6-a7a0-959721bf4670', 1, 0, NULL, true, '2DEFAULTordered-running', 'SCHEDULE', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"BLOCK"}', NULL, 21921, 21920, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('c72458ac-ee40-4e51-9770-3304c50a8aee', -6597961508575037105, 1893945600000, 1893945600000, 1893859200000, NULL, NULL, 3, NULL, 5, false, '2c72458ac-ee40-4e51-9770-3304c50a8aee', '2DEFAULTordered-failed', 'HELD', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893945600000, 1894032000000, NULL, 'c72458ac-ee40-4e51-9770-32bc32fee2ee', 1, 0, NULL, true, '2DEFAULTordered-failed', 'SCHEDULE', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"ORDERED"}}', '{"actions":"FAIL"}', NULL, 21921, 21920, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('918eff56-a617-4f9b-9dd3-d75adad6c321', 2144323449132692262, 1893974400002, 1893974400002, NULL, 1893974400002, NULL, 0, 38, 5, false, '2timersSUCCEED-2', '2DEFAULTlimited', 'LIMITED', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"actions":"SUCCEED","tenant":"SUCCEED"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3784102997755051994, false, 1893974404128, NULL);
INSERT INTO belfry.trigger VALUES ('2dd3922f-17e6-4b51-99fd-503403fdf74a', 2144323449132692262, 1893974400002, 1893974400002, NULL, 1893974400002, NULL, 0, 41, 5, false, '2timersFAIL-2', '2DEFAULTlimited', 'LIMITED', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"actions":"SUCCEED","tenant":"FAIL"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 495098719883378120, false, 1893974404355, NULL);
INSERT INTO belfry.trigger VALUES ('f084d6c7-e628-4d83-8f0b-f8a4a64513da', 2144323449131248378, 1893974400002, 1893974400002, NULL, 1893974400002, NULL, 0, 44, 5, false, '2timersBLOCK-2', '2DEFAULTlimited', 'LIMITED', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"actions":"SUCCEED","tenant":"BLOCK"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 6899290876357525454, false, 1893974404536, NULL);
INSERT INTO belfry.trigger VALUES ('3c66628d-892b-425f-bf9d-3d679b060776', 8754007840664410156, 1893981668419, 1893974400000, NULL, NULL, NULL, 1, NULL, 5, false, '23c66628d-892b-425f-bf9d-3d679b060776', '2timerspayout', 'READY', NULL, '{"payee":"awaiting","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893974400000, NULL, NULL, '3c66628d-892b-425f-bf9d-3cdf62addb76', 1, 0, NULL, true, '2timers:payoutawaiting', 'SCHEDULE', 'DELETE', '{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}}', '{}', '{"signal":"confirmed","until":"2030-01-07T02:01:08.419Z"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('30ddef8f-e61c-441f-bf5f-2bd14a8066e0', 2144323449131248378, NULL, NULL, 1893974400001, 1893974400001, NULL, 1, 43, 5, false, '2timersBLOCK-1', '2DEFAULTlimited', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"actions":"BLOCK","tenant":"BLOCK"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893974400001, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 6899290876357525454, false, 1893974404536, NULL);
INSERT INTO belfry.trigger VALUES ('942410c5-f5eb-4f25-8568-c16bcf93a974', 2144323449132692262, 1893978675212, 1893978675212, 1893978075212, 1893978075212, NULL, 1, 49, 5, false, '2DEFAULTlimited-recurring', '2DEFAULTlimited-recurring', 'READY', '{"schedule":{"type":"simple","interval":"PT10M","repeatCount":1,"declaredCount":2},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893975000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, -1728814830025494115, false, 1893976268267, 1893978075256);
INSERT INTO belfry.trigger VALUES ('579def4e-0491-4769-a25d-b49cda14f115', 8754007840664410156, NULL, NULL, 1893978079085, 1893978079085, NULL, 1, 50, 5, false, '2timers:payoutsnoozed', '2timerspayout', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"payee":"snoozed","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893978079085, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('c7bf7894-ca99-49da-9529-ac956ffb3d1f', 8754007840665056321, 1893979879306, 1893974400000, NULL, NULL, NULL, 1, NULL, 5, false, '2c7bf7894-ca99-49da-9529-ac956ffb3d1f', '2timerspayout', 'READY', NULL, '{"payee":"settled","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893974400000, NULL, NULL, 'c7bf7894-ca99-49da-9529-ad2d9650e11f', 2, 0, NULL, true, '2timers:payoutsettled', 'MANUAL', 'NONE', '{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}}', '{}', '{"until":"2030-01-07T01:31:19.306Z"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('2e7dc0f2-55f0-32d6-b2d7-5c9ff5b86985', 2144323449132692262, 1893981810049, 1893978079283, NULL, NULL, NULL, NULL, NULL, 5, false, '22e7dc0f2-55f0-32d6-b2d7-5c9ff5b86985', '2DEFAULTshards', 'READY', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893978079283, NULL, NULL, NULL, 2, 1, NULL, true, NULL, 'RETRY', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":2,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW","shards":3}}', '{"actions":"SUCCEED,FAIL,BLOCK"}', NULL, NULL, NULL, 'f6c1e230-84ed-45c3-82c0-7a95e1a27793', 1, 3, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('579def4e-0491-4769-a25d-b52423f70e78', 8754007840664410156, 1893979879598, 1893978079085, NULL, NULL, NULL, 1, NULL, 5, false, '2579def4e-0491-4769-a25d-b52423f70e78', '2timerspayout', 'READY', NULL, '{"payee":"snoozed","whileSending":"SUCCEED","afterSignal":"SUCCEED","signalTimeout":"PT1H30M"}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893978079085, NULL, NULL, '579def4e-0491-4769-a25d-b49cda14f115', 1, 0, NULL, true, '2timers:payoutsnoozed', 'SCHEDULE', 'DELETE', '{"handler":"payout","recover":true,"options":{"queue":"default","overlap":"ALLOW","uniqueKeys":true}}', '{}', '{"until":"2030-01-07T01:31:19.598Z"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('10de3b85-44a7-3c74-b605-f97e33bfaa51', -5061396864775340582, 1893978079495, 1893978079495, NULL, NULL, NULL, NULL, NULL, 5, false, '210de3b85-44a7-3c74-b605-f97e33bfaa51', '2DEFAULTshard-counter', 'LIMITED', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893978079495, NULL, NULL, NULL, 1, 0, NULL, true, NULL, 'MANUAL', 'NONE', '{"handler":"dev.belfry.jdbc.format.Specimens$Counter","nonConcurrent":true,"persistData":true,"options":{"queue":"default","overlap":"ALLOW","shards":2,"rateLimit":"1/h"}}', '{"count":0}', NULL, NULL, NULL, '2747ba09-2e94-4c00-97dd-1e95edc02233', 1, 2, NULL, NULL, 8192894258915062874, true, 1893978079892, NULL);
INSERT INTO belfry.trigger VALUES ('2fcbcb6f-8c52-34d8-b162-41dffe53214b', -6597961508575037106, 1893978083247, 1893974403367, NULL, NULL, NULL, NULL, NULL, 5, false, '22fcbcb6f-8c52-34d8-b162-41dffe53214b', '2DEFAULTshard-retried', 'AWAITS_PARENT', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893974403367, NULL, NULL, NULL, 2, 0, NULL, true, NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}}', '{"actions":"SUCCEED,FAIL"}', NULL, NULL, NULL, '37966a66-cbd8-4172-a226-3735bcc8c0f6', 1, 2, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('37966a66-cbd8-4172-a226-3735bcc8c0f6', -6597961508575037106, 1893978083247, 1893974403367, NULL, NULL, NULL, NULL, NULL, 5, false, '237966a66-cbd8-4172-a226-3735bcc8c0f6', '2DEFAULTshard-retried', 'BLOCKED', NULL, '{}', NULL, NULL, NULL, NULL, 'ATTEMPT', '{"request":"42"}', NULL, NULL, 1893974403367, NULL, NULL, NULL, 2, 0, NULL, true, NULL, 'MANUAL', 'NONE', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT","shards":2}}', '{"actions":"SUCCEED,FAIL"}', NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('11094de4-dcd4-47a5-a7ed-3f14d946359a', -4574188112831693173, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 73, 5, false, '2timersreserved-1', '2DEFAULTreserved', 'FINISHING', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', '{"request":"42"}', 1893974400000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8ef-4a28-a980-60fffe7d28a7', 7289758455549997927, 1894064400000, 1893978000000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1schedulesunix', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"0 9 * * 1","dialect":"unix"},"zone":"Asia/Shanghai","calendars":["bank"],"onExcluded":"next"}', '{"kind":"unix"}', 'A unix trigger', 'bank', 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('e9fcc551-e8f0-4a28-a980-60fffe7d28a7', 7289758455549997927, 1894006800000, 1894006800000, NULL, 1893976200000, 1928534400000, 0, 122, 7, false, '1scheduleswindow', '1odd names值/%', 'READY', '{"schedule":{"type":"daily","interval":4,"unit":"HOURS","days":["MONDAY","TUESDAY","WEDNESDAY","THURSDAY","FRIDAY"],"from":"09:00:00","until":"17:00:00","repeatCount":-1},"zone":"Etc/UTC","misfire":"smart"}', '{"kind":"window"}', 'A window trigger', NULL, 'file:jobs.yaml', NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('677c56d6-1218-4bfc-bc7c-7f144aa8025e', -4133669690934412505, 1893976200000, 1893976200000, NULL, 1893976200000, NULL, 0, 125, 5, false, '1timersorder-1', '1timersspecimen', 'READY', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"order":{"@long":"1"}}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('f44bdf5b-111d-49d8-8ea4-5cf5b4aa8e92', 2259175258398995653, 1893974400000, 1893974400000, NULL, 1893974400000, NULL, 0, 128, 5, true, '1heldpaused', '1DEFAULTpaused', 'READY', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, 'TRIGGER', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

SELECT pg_catalog.setval('belfry.alert_id_seq', 31, true);

SELECT pg_catalog.setval('belfry.audit_id_seq', 3, true);

SELECT pg_catalog.setval('belfry.cluster_id_seq', 4, true);

SELECT pg_catalog.setval('belfry.definition_version', 128, true);

SELECT pg_catalog.setval('belfry.dependency_id_seq', 3, true);

SELECT pg_catalog.setval('belfry.lane_entry_seq', 15, true);

SELECT pg_catalog.setval('belfry.node_id_seq', 6, true);

SELECT pg_catalog.setval('belfry.run_counter', 105, true);

ALTER TABLE ONLY belfry.alert
    ADD CONSTRAINT alert_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.alert
    ADD CONSTRAINT alert_subject_cluster_key UNIQUE (subject, cluster);

ALTER TABLE ONLY belfry.alert_window
    ADD CONSTRAINT alert_window_pkey PRIMARY KEY (cluster, type);

ALTER TABLE ONLY belfry.arrival
    ADD CONSTRAINT arrival_pkey PRIMARY KEY (job_key, scheduled_at);

ALTER TABLE ONLY belfry.attention
    ADD CONSTRAINT attention_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.backlog_sample
    ADD CONSTRAINT backlog_sample_pkey PRIMARY KEY (cluster, sampled_at, job_key);

ALTER TABLE ONLY belfry.calendar
    ADD CONSTRAINT calendar_pkey PRIMARY KEY (key);

ALTER TABLE ONLY belfry.cluster
    ADD CONSTRAINT cluster_name_key UNIQUE (name);

ALTER TABLE ONLY belfry.cluster
    ADD CONSTRAINT cluster_pkey PRIMARY KEY (id);

ALTER TABLE ONLY belfry.cutover_item
    ADD CONSTRAINT cutover_item_pkey PRIMARY KEY (cluster, item);

ALTER TABLE ONLY belfry.cutover
    ADD CONSTRAINT cutover_pkey PRIMARY KEY (cluster);

ALTER TABLE ONLY belfry.deleted_trigger
    ADD CONSTRAINT deleted_trigger_pkey PRIMARY KEY (id);

ALTER TABLE ONLY belfry.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (cluster, subscriber, alert);

ALTER TABLE ONLY belfry.dependency
    ADD CONSTRAINT dependency_pkey PRIMARY KEY (id);

ALTER TABLE ONLY belfry.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);

ALTER TABLE ONLY belfry.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.imported
    ADD CONSTRAINT imported_pkey PRIMARY KEY (item);

ALTER TABLE ONLY belfry.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (key);

ALTER TABLE ONLY belfry.job_retention
    ADD CONSTRAINT job_retention_pkey PRIMARY KEY (job_key);

ALTER TABLE ONLY belfry.job_success
    ADD CONSTRAINT job_success_pkey PRIMARY KEY (job_key);

ALTER TABLE ONLY belfry.lane
    ADD CONSTRAINT lane_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY belfry.limiter
    ADD CONSTRAINT limiter_pkey PRIMARY KEY (cluster, id);

ALTER TABLE belfry.node
    ADD CONSTRAINT node_needs_a_release_after_0_1_0 CHECK (((format >= 2) OR (state = 'LOST'::text))) NOT VALID;

ALTER TABLE ONLY belfry.node
    ADD CONSTRAINT node_pkey PRIMARY KEY (id);

ALTER TABLE ONLY belfry.paused_group
    ADD CONSTRAINT paused_group_pkey PRIMARY KEY (cluster, kind, name);

ALTER TABLE ONLY belfry.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (cluster, name);

ALTER TABLE ONLY belfry.receipt
    ADD CONSTRAINT receipt_pkey PRIMARY KEY (key, cluster);

ALTER TABLE ONLY belfry.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (id);

ALTER TABLE ONLY belfry.run_start
    ADD CONSTRAINT run_start_pkey PRIMARY KEY (node, last_run);

ALTER TABLE ONLY belfry.schema_history
    ADD CONSTRAINT schema_history_pk PRIMARY KEY (installed_rank);

ALTER TABLE ONLY belfry.sign_in
    ADD CONSTRAINT sign_in_pkey PRIMARY KEY (cluster, hash);

ALTER TABLE ONLY belfry.step
    ADD CONSTRAINT step_pkey PRIMARY KEY (occurrence, cluster, is_signal, name);

ALTER TABLE ONLY belfry.subscriber
    ADD CONSTRAINT subscriber_pkey PRIMARY KEY (cluster, name);

ALTER TABLE ONLY belfry.token
    ADD CONSTRAINT token_digest_cluster_key UNIQUE (digest, cluster);

ALTER TABLE ONLY belfry.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (cluster, name);

ALTER TABLE ONLY belfry.trigger
    ADD CONSTRAINT trigger_pkey PRIMARY KEY (key);

CREATE INDEX alert_pending ON belfry.alert USING btree (cluster, type) WHERE (state = 'PENDING'::text);

CREATE INDEX alert_published ON belfry.alert USING btree (cluster, id) WHERE (state = 'PUBLISHED'::text);

CREATE INDEX arrival_failed ON belfry.arrival USING btree (job_key, scheduled_at) WHERE (upstream_failed AND (NOT released));

CREATE INDEX arrival_waiting ON belfry.arrival USING btree (job_key, scheduled_at) WHERE (NOT released);

CREATE INDEX attention_by_job ON belfry.attention USING btree (job_key, id);

CREATE INDEX attention_by_occurrence ON belfry.attention USING btree (occurrence);

CREATE INDEX attention_by_outcome ON belfry.attention USING btree (outcome, job_key, id);

CREATE INDEX attention_by_scheduled_time ON belfry.attention USING btree (job_key, scheduled_at);

CREATE INDEX attention_by_timer ON belfry.attention USING btree (trigger_key, id) WHERE belfry.is_timer_key(trigger_key);

CREATE INDEX attention_parents ON belfry.attention USING btree (occurrence) WHERE ((shard_count IS NOT NULL) AND (parent IS NULL));

CREATE INDEX attention_shards ON belfry.attention USING btree (parent) WHERE (parent IS NOT NULL);

CREATE INDEX audit_by_job ON belfry.audit USING btree (job_key, id) WHERE (job_key IS NOT NULL);

CREATE INDEX deleted_trigger_by_age ON belfry.deleted_trigger USING btree (cluster, deleted_at);

CREATE INDEX deleted_trigger_by_key ON belfry.deleted_trigger USING btree (key) WHERE declared;

CREATE INDEX deleted_trigger_by_timer ON belfry.deleted_trigger USING btree (key) WHERE belfry.is_timer_key(key);

CREATE INDEX dependency_by_downstream ON belfry.dependency USING btree (downstream);

CREATE INDEX dependency_by_upstream ON belfry.dependency USING btree (upstream);

CREATE INDEX history_by_job ON belfry.history USING btree (job_key, id);

CREATE INDEX history_by_occurrence ON belfry.history USING btree (occurrence) WHERE ((attempt > 1) OR (outcome <> 'SUCCEEDED'::text) OR resumed);

CREATE INDEX history_by_outcome ON belfry.history USING btree (outcome, id) WHERE (outcome <> 'SUCCEEDED'::text);

CREATE INDEX history_by_scheduled_time ON belfry.history USING btree (scheduled_at, job_key) WHERE ((cause = ANY (ARRAY['BACKFILL'::text, 'DEPENDENCY'::text])) AND (parent IS NULL));

CREATE INDEX history_by_timer ON belfry.history USING btree (trigger_key, id) WHERE belfry.is_timer_key(trigger_key);

CREATE INDEX history_parents ON belfry.history USING btree (job_key, id) WHERE ((shard_count IS NOT NULL) AND (parent IS NULL));

CREATE INDEX history_shards ON belfry.history USING btree (parent) WHERE (parent IS NOT NULL);

CREATE INDEX job_by_origin ON belfry.job USING btree (origin) WHERE (origin IS NOT NULL);

CREATE INDEX job_failing ON belfry.job USING btree (key) WHERE failing;

CREATE INDEX job_retention_due ON belfry.job_retention USING btree (cluster, purge_at);

CREATE INDEX job_with_deadline ON belfry.job USING btree (key) WHERE (deadline IS NOT NULL);

CREATE INDEX job_with_metrics ON belfry.job USING btree ((
CASE
    WHEN (recurring OR has_timers OR (origin IS NOT NULL) OR (split_part(key, ''::text, 2) = 'timers'::text)) THEN 1
    ELSE 2
END), key) WHERE (durable OR has_timers OR recurring);

CREATE INDEX lane_by_cluster ON belfry.lane USING btree (cluster, id);

CREATE INDEX limiter_ready ON belfry.limiter USING btree (sub_lane, ready_at) WHERE (ready_at IS NOT NULL);

CREATE INDEX receipt_by_age ON belfry.receipt USING btree (cluster, made_at);

CREATE UNIQUE INDEX run_exclusive ON belfry.run USING btree (job_key, (
CASE
    WHEN adopted THEN id
    ELSE (0)::bigint
END)) WHERE exclusive;

CREATE INDEX run_parents ON belfry.run USING btree (occurrence) WHERE (node = 0);

CREATE INDEX run_shards ON belfry.run USING btree (parent) WHERE (parent IS NOT NULL);

CREATE INDEX run_stopping ON belfry.run USING btree (node) WHERE (stop IS NOT NULL);

CREATE INDEX schema_history_s_idx ON belfry.schema_history USING btree (success);

CREATE INDEX step_of_unfired_timer ON belfry.step USING btree (cluster, started_at) WHERE ((timer_key IS NOT NULL) AND (run IS NULL));

CREATE INDEX trigger_backfills ON belfry.trigger USING btree (trigger_key, nominal_at) WHERE ((cause = 'BACKFILL'::text) AND (parent IS NULL));

CREATE INDEX trigger_blocked ON belfry.trigger USING btree (job_key, due_at, priority DESC) WHERE (state = 'BLOCKED'::text);

CREATE INDEX trigger_broadcasts ON belfry.trigger USING btree (shard_node) WHERE (shard_node IS NOT NULL);

CREATE INDEX trigger_by_job ON belfry.trigger USING btree (job_key, nominal_at);

CREATE INDEX trigger_due ON belfry.trigger USING btree (lane, due_at, priority DESC) WHERE ((state = 'READY'::text) AND (NOT paused));

CREATE INDEX trigger_held ON belfry.trigger USING btree (job_key, nominal_at) WHERE (state = 'HELD'::text);

CREATE INDEX trigger_in_error ON belfry.trigger USING btree (job_key) WHERE (state = 'ERROR'::text);

CREATE INDEX trigger_limited ON belfry.trigger USING btree (limiter, manual DESC, due_at, priority DESC) WHERE (state = 'LIMITED'::text);

CREATE INDEX trigger_paused ON belfry.trigger USING btree (job_key) WHERE paused;

CREATE INDEX trigger_recurring ON belfry.trigger USING btree (job_key) WHERE belfry.is_recurring(plan);

CREATE INDEX trigger_shards ON belfry.trigger USING btree (parent) WHERE (parent IS NOT NULL);

CREATE INDEX trigger_with_calendars ON belfry.trigger USING btree (key) WHERE (calendars IS NOT NULL);

CREATE TRIGGER reject_after_export BEFORE INSERT ON belfry.node FOR EACH ROW EXECUTE FUNCTION belfry.reject_node_after_export();

