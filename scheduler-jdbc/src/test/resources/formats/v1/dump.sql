

SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;

CREATE SCHEMA belfry;

CREATE FUNCTION belfry.now_us(cluster integer) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN floor(date_part('epoch', clock_timestamp()) * 1000000)::bigint
        + 1000 * (SELECT c.clock_offset FROM belfry.cluster c WHERE c.id = cluster);
END
$$;

CREATE FUNCTION belfry.open_history(cluster integer, day bigint, commits_soon boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    name text := format('belfry.history_%s_%s', cluster, day);
    patience text := current_setting('lock_timeout');
BEGIN
    IF to_regclass(name) IS NOT NULL THEN
        RETURN;
    END IF;
    IF commits_soon THEN
        BEGIN
            PERFORM set_config('lock_timeout', '250', true);
            LOCK TABLE ONLY belfry.history IN ACCESS EXCLUSIVE MODE;
        EXCEPTION WHEN lock_not_available THEN
            NULL;
        END;
        PERFORM set_config('lock_timeout', patience, true);
    END IF;
    LOCK TABLE ONLY belfry.history IN SHARE UPDATE EXCLUSIVE MODE;
    IF to_regclass(name) IS NULL THEN
        EXECUTE format('CREATE TABLE %s (LIKE belfry.history)', name);
        EXECUTE format('ALTER TABLE belfry.history ATTACH PARTITION %s FOR VALUES FROM (%s, %s) TO (%s, %s)',
            name, cluster, (day * 86400000) << 20, cluster, ((day + 1) * 86400000) << 20);
    END IF;
END
$$;

CREATE FUNCTION belfry.real_ms() RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint $$;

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
    run bigint
);

ALTER TABLE belfry.alert ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.alert_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.arrival (
    job_key text NOT NULL COLLATE pg_catalog."C",
    scheduled_at bigint NOT NULL,
    due_at bigint,
    occurrence uuid DEFAULT gen_random_uuid() NOT NULL,
    arrived text[] NOT NULL,
    released boolean DEFAULT false NOT NULL,
    changed_at bigint NOT NULL
);

CREATE TABLE belfry.attention (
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
    work text
);

CREATE TABLE belfry.audit (
    cluster integer NOT NULL,
    id bigint NOT NULL,
    made_at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    before text,
    after text
);

ALTER TABLE belfry.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE belfry.calendar (
    key text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL,
    version bigint NOT NULL,
    origin text
);

CREATE TABLE belfry.cluster (
    id integer NOT NULL,
    name text NOT NULL,
    clock_offset bigint DEFAULT 0 NOT NULL,
    retention bigint DEFAULT '2592000000'::bigint NOT NULL,
    history_since bigint DEFAULT 0 NOT NULL
);

ALTER TABLE belfry.cluster ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.cluster_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
    downstream text NOT NULL COLLATE pg_catalog."C"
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
    work text
)
PARTITION BY RANGE (cluster, id);

CREATE TABLE belfry.history_1_21921 (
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
    work text
);

CREATE TABLE belfry.imported (
    item text NOT NULL COLLATE pg_catalog."C"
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
    origin text
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

CREATE TABLE belfry.lane (
    entry bigint NOT NULL,
    cluster integer NOT NULL,
    id bigint NOT NULL,
    queue text NOT NULL,
    handler text NOT NULL,
    recover boolean NOT NULL
);

ALTER TABLE belfry.lane ALTER COLUMN entry ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME belfry.lane_entry_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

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
    lacks text[] DEFAULT '{}'::text[] NOT NULL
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
    max_running integer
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
    due_at bigint NOT NULL,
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
    followed boolean NOT NULL,
    job_deleted boolean DEFAULT false NOT NULL,
    node_name text NOT NULL,
    queue text NOT NULL,
    job_key text NOT NULL COLLATE pg_catalog."C",
    trigger_key text COLLATE pg_catalog."C",
    cause text NOT NULL,
    hold text NOT NULL,
    spec text NOT NULL,
    job_data text NOT NULL,
    data text NOT NULL,
    lost_start bigint,
    previous_at bigint,
    next_at bigint,
    fired bigint,
    stop text,
    progress double precision,
    log text
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

CREATE SEQUENCE belfry.run_counter
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    MAXVALUE 1048575
    CACHE 1
    CYCLE;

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
    token_hash text NOT NULL,
    expires_at bigint NOT NULL
);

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
    created_by text NOT NULL
);

CREATE TABLE belfry.trigger (
    id uuid NOT NULL,
    lane bigint NOT NULL,
    due_at bigint,
    nominal_at bigint,
    previous_at bigint,
    start_at bigint NOT NULL,
    end_at bigint,
    fired bigint NOT NULL,
    version bigint NOT NULL,
    priority integer NOT NULL,
    paused boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    job_key text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    plan text NOT NULL,
    data text NOT NULL,
    description text,
    calendars text,
    origin text,
    problem text,
    work text
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

ALTER TABLE ONLY belfry.history ATTACH PARTITION belfry.history_1_21921 FOR VALUES FROM (1, '1985976100454400000') TO (1, '1986066697420800000');

INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 1, 'OUTCOME_UNKNOWN 1985976101138071557', 'OUTCOME_UNKNOWN', 1893974400684, 'Job LOST, scheduled for 2030-01-07T00:00:00Z, lost its node, and its outcome is unknown', '1DEFAULTLOST', 1985976101138071557);
INSERT INTO belfry.alert OVERRIDING SYSTEM VALUE VALUES (1, 2, 'OUT_OF_ATTEMPTS 1985976101257609222', 'OUT_OF_ATTEMPTS', 1893974400801, 'Job out-of-attempts, scheduled for 2030-01-07T00:00:00Z, failed, and will not be tried again', '1DEFAULTout-of-attempts', 1985976101257609222);

INSERT INTO belfry.arrival VALUES ('1DEFAULTdependent', 1893974400000, 1893974400000, '4465327f-8c70-40e5-82c3-f15726eecdec', '{}', false, 1893974400792);

INSERT INTO belfry.attention VALUES (1985976101138071557, 1893974400000, 1893974400000, 1893974400005, 'a7c4fa1f-919e-4753-84ef-a282febd90f4', 1, 1, '1DEFAULTLOST', '1startedLOST', 'SCHEDULE', 'UNKNOWN', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"a7c4fa1f-919e-4753-84ef-a282febd90f4","job":{"key":{"group":"DEFAULT","name":"LOST"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"LOST"},"triggerId":"a7c4fa1f-919e-4753-84ef-a33a07164cf4","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.attention VALUES (1985976101257609222, 1893974400000, 1893974400000, 1893974400005, '5d51119e-fe96-4090-8376-2b47f9a2c3bc', 1, 1, '1DEFAULTout-of-attempts', '1startedout-of-attempts', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"5d51119e-fe96-4090-8376-2b47f9a2c3bc","job":{"key":{"group":"DEFAULT","name":"out-of-attempts"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":1,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"out-of-attempts"},"triggerId":"5d51119e-fe96-4090-8376-2aff00091fbc","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');

INSERT INTO belfry.audit OVERRIDING SYSTEM VALUE VALUES (1, 1, 1799096044696, 'admin', 'token.create', 'viewer', NULL, '{}');

INSERT INTO belfry.calendar VALUES ('1DEFAULTall-six', '{"name":"all-six","layers":[{"zone":"Europe/Berlin","excludes":{"type":"cron","expression":"* * 5 * * ?"}},{"zone":"Europe/Berlin","excludes":{"type":"daily","from":"03:00:00","until":"04:00:00"}},{"zone":"Europe/Berlin","excludes":{"type":"weekly","days":["SATURDAY","SUNDAY"]}},{"zone":"Europe/Berlin","excludes":{"type":"monthly","days":[13]}},{"zone":"Europe/Berlin","excludes":{"type":"holidays","dates":["2030-05-01"]}},{"zone":"Europe/Berlin","excludes":{"type":"annual","days":["--12-25"]}}]}', 1, NULL);
INSERT INTO belfry.calendar VALUES ('1DEFAULTbank', '{"name":"bank","layers":[{"zone":"Asia/Shanghai","excludes":{"type":"business","weekend":["SATURDAY","SUNDAY"],"holidays":["2030-01-07"],"workdays":["2030-01-12"]}}]}', 1, NULL);

INSERT INTO belfry.cluster OVERRIDING SYSTEM VALUE VALUES (1, 'specimens', 94878417673, 7776000000, 0);

INSERT INTO belfry.delivery VALUES (1, 'pager', 1, 0, 1799182444012, 0);
INSERT INTO belfry.delivery VALUES (1, 'pager', 2, 0, 1799182444129, 0);

INSERT INTO belfry.dependency VALUES ('1DEFAULTout-of-attempts', '1DEFAULTdependent');
INSERT INTO belfry.dependency VALUES ('1DEFAULTretrying', '1DEFAULTdependent');

INSERT INTO belfry.history_1_21921 VALUES (1985976100827693056, 1893974400000, 1893974400000, 1893974400005, '0c637421-f236-4f5e-812c-ab2ffd3caf8c', 1, 1, '1DEFAULTSUCCEEDED', '1startedSUCCEEDED', 'SCHEDULE', 'SUCCEEDED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL);
INSERT INTO belfry.history_1_21921 VALUES (1985976100921016321, 1893974400000, 1893974400000, 1893974400005, '36be44cf-492e-4b03-b45b-4a6b9a2e97d4', 1, 1, '1DEFAULTFAILED', '1startedFAILED', 'SCHEDULE', 'FAILED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"36be44cf-492e-4b03-b45b-4a6b9a2e97d4","job":{"key":{"group":"DEFAULT","name":"FAILED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"FAILED"},"triggerId":"36be44cf-492e-4b03-b45b-4bd363854bd4","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976100978688002, 1893974400000, 1893974400000, 1893974400005, '67110ff5-953f-47ba-925b-131fced6f8ef', 1, 1, '1DEFAULTTIMED_OUT', '1startedTIMED_OUT', 'SCHEDULE', 'TIMED_OUT', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"67110ff5-953f-47ba-925b-131fced6f8ef","job":{"key":{"group":"DEFAULT","name":"TIMED_OUT"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"TIMED_OUT"},"triggerId":"67110ff5-953f-47ba-925b-12a7377d24ef","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976101034262531, 1893974400000, 1893974400000, 1893974400005, '67aff6d4-c9d9-476b-a1a7-e260e0f1b41b', 1, 1, '1DEFAULTCANCELLED', '1startedCANCELLED', 'SCHEDULE', 'CANCELLED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"67aff6d4-c9d9-476b-a1a7-e260e0f1b41b","job":{"key":{"group":"DEFAULT","name":"CANCELLED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"CANCELLED"},"triggerId":"67aff6d4-c9d9-476b-a1a7-e3d8195a681b","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976101082497028, 1893974400000, 1893974400000, 1893974400005, '6c80755e-702f-4d25-b94b-282398b27a89', 1, 1, '1DEFAULTVETOED', '1startedVETOED', 'SCHEDULE', 'VETOED', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"6c80755e-702f-4d25-b94b-282398b27a89","job":{"key":{"group":"DEFAULT","name":"VETOED"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"VETOED"},"triggerId":"6c80755e-702f-4d25-b94b-299b6119a689","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976101138071557, 1893974400000, 1893974400000, 1893974400005, 'a7c4fa1f-919e-4753-84ef-a282febd90f4', 1, 1, '1DEFAULTLOST', '1startedLOST', 'SCHEDULE', 'UNKNOWN', 'crashed', 'why', 'result', 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"a7c4fa1f-919e-4753-84ef-a282febd90f4","job":{"key":{"group":"DEFAULT","name":"LOST"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"LOST"},"triggerId":"a7c4fa1f-919e-4753-84ef-a33a07164cf4","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976101257609222, 1893974400000, 1893974400000, 1893974400005, '5d51119e-fe96-4090-8376-2b47f9a2c3bc', 1, 1, '1DEFAULTout-of-attempts', '1startedout-of-attempts', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"5d51119e-fe96-4090-8376-2b47f9a2c3bc","job":{"key":{"group":"DEFAULT","name":"out-of-attempts"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":1,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"out-of-attempts"},"triggerId":"5d51119e-fe96-4090-8376-2aff00091fbc","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976101324718087, 1893974400000, 1893974400000, 1893974400005, '3e43d931-9801-4d20-8278-0650e1aa9efd', 1, 1, '1DEFAULTretrying', '1startedretrying', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL);
INSERT INTO belfry.history_1_21921 VALUES (1985976101382389768, 1893974400000, 1893974400000, 1893974400005, '9d027116-0524-4d8b-ac25-be83c808ec63', 1, 1, '1DEFAULTunscheduled', '1startedunscheduled', 'SCHEDULE', 'FAILED', 'crashed', 'why', NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, '{"occurrence":"9d027116-0524-4d8b-ac25-be83c808ec63","job":{"key":{"group":"DEFAULT","name":"unscheduled"},"spec":{"handler":"specimen"},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"unscheduled"},"triggerId":"9d027116-0524-4d8b-ac25-bf3b31a33063","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"SCHEDULE","hold":"LAST","attempt":1,"failures":0,"place":{"count":1}}');
INSERT INTO belfry.history_1_21921 VALUES (1985976101450547209, 1893974400000, 1893974400000, 1893974400005, '05d7b157-f920-4585-8843-39b623e532d6', 1, 1, '1DEFAULTcounter', '1DEFAULTcounter', 'SCHEDULE', 'SUCCEEDED', 'crashed', NULL, NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL);
INSERT INTO belfry.history_1_21921 VALUES (1985976101495635979, 1893844800000, NULL, 1893974400993, 'ec272497-3eab-4ab5-a0dd-15dd27f9bb8c', 1, 1, '1DEFAULTmissed', '1DEFAULTmissed', 'SCHEDULE', 'SKIPPED', NULL, 'misfire', NULL, NULL, NULL, 1893931200000, 2, NULL);
INSERT INTO belfry.history_1_21921 VALUES (1985976101495635978, 1893758400000, 1893974400000, 1893974400005, 'ec272497-3eab-4ab5-a0dd-15dd3ac01f8c', 1, 1, '1DEFAULTmissed', '1DEFAULTmissed', 'SCHEDULE', 'SUCCEEDED', 'crashed', NULL, NULL, 0.5, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"a line"}]', NULL, NULL, NULL);

INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTSUCCEEDED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTFAILED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTTIMED_OUT', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTCANCELLED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTVETOED', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTLOST', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTout-of-attempts', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":1,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTretrying', '{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":3,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, 21600000, NULL, true, false, '1DEFAULTdependent', '{"handler":"specimen","recover":true,"options":{"queue":"night","timeout":"PT10M","deadline":"PT6H","overlap":"ALLOW","after":[{"group":"DEFAULT","name":"out-of-attempts"},{"group":"DEFAULT","name":"retrying"}]}}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTunscheduled', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, '05d7b157-f920-4585-8843-380eda4eeed6', false, false, '1DEFAULTcounter', '{"handler":"dev.belfry.jdbc.format.Specimens$Counter","nonConcurrent":true,"persistData":true}', '{"count":0}', '{"count":1}', NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTmissed', '{"handler":"specimen","recover":true}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTrunning', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT"}}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1DEFAULTrunning-at-most-once', '{"handler":"specimen"}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1odd names值/%', '{"handler":"specimen"}', '{"nothing":null,"value 00":"text \u0000 文","value 01":{"@char":"c"},"value 02":true,"value 03":{"@byte":"1"},"value 04":{"@short":"2"},"value 05":3,"value 06":{"@long":"4"},"value 07":{"@float":"5.5"},"value 08":{"@double":"NaN"},"value 09":{"@bigInteger":"1000000000000000000000000000000"},"value 10":{"@bigDecimal":"10.10"},"value 11":{"@uuid":"00000000-0000-0001-0000-000000000002"},"value 12":{"@bytes":"AP8="},"value 13":{"@array":["int",["1","2"]]},"value 14":{"@array":["java.lang.String",["a"]]},"value 15":{"@date":"2030-01-07T00:00:00Z"},"value 16":{"@sqlDate":"1970-01-02T00:00:00Z"},"value 17":{"@sqlTime":"1970-01-01T00:00:01Z"},"value 18":{"@sqlTimestamp":"2030-01-07T00:00:00.123456789Z"},"value 19":{"@zonedDateTime":"2030-01-07T01:00:00.123456789+01:00[Europe/Berlin]"},"value 20":{"@instant":"2030-01-07T00:00:00.123456789Z"},"value 21":{"@localDate":"2030-01-07"},"value 22":{"@localTime":"01:00:00.123456789"},"value 23":{"@localDateTime":"2030-01-07T01:00:00.123456789"},"value 24":{"@offsetDateTime":"2030-01-07T01:00:00.123456789+01:00"},"value 25":{"@offsetTime":"01:00:00.123456789+01:00"},"value 26":{"@year":"2030"},"value 27":{"@yearMonth":"2030-01"},"value 28":{"@monthDay":"--01-07"},"value 29":{"@zoneId":"Europe/Berlin"},"value 30":{"@zoneOffset":"+01:00"},"value 31":{"@duration":"PT1M30S"},"value 32":{"@period":"P3M"},"value 33":{"@enum":["java.time.DayOfWeek","MONDAY"]},"value 34":{"@enumSet":["java.time.DayOfWeek",[{"@enum":["java.time.DayOfWeek","FRIDAY"]}]]},"value 35":{"@enumMap":["java.time.DayOfWeek",[[{"@enum":["java.time.DayOfWeek","FRIDAY"]},1]]]},"value 36":[1,{"@long":"2"}],"value 37":{"@listOf":["a"]},"value 38":{"@setOf":["a"]},"value 39":{"@mapOf":{"@@long":1}},"value 40":{"@hashSet":[1]},"value 41":{"@treeSet":[1,2]},"value 42":{"@linkedHashSet":[2,1]},"value 43":{"@hashMap":[[1,"a"]]},"value 44":{"@treeMap":{"a":1}},"value 45":{"a":1},"value 46":{"@object":["dev.belfry.jdbc.format.Specimens$Payment",{"amount":0.50,"payee":"Example Ltd"}]}}', NULL, 'It holds every kind of value', 'file:jobs.yaml');
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, false, '1timersspecimen', '{"handler":"specimen","recover":true}', '{}', NULL, NULL, NULL);
INSERT INTO belfry.job VALUES (1, NULL, NULL, true, true, '1DEFAULTpaused', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"SKIP"}}', '{}', NULL, NULL, NULL);

INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (1, 1, 7289758455549997927, 'default', 'specimen', false);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (2, 1, -4133669690934412505, 'default', 'specimen', true);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (3, 1, -4243628919619831687, 'default', 'dev.belfry.jdbc.format.Specimens$Counter', false);
INSERT INTO belfry.lane OVERRIDING SYSTEM VALUE VALUES (4, 1, 2259175258398995653, 'default', 'specimen', true);

INSERT INTO belfry.node OVERRIDING SYSTEM VALUE VALUES (1, 1, 'crashed', '{"name":"crashed","workers":{"default":1},"lease":"PT1M","remote":true}', 'ACTIVE', 60000, 1799096043462, 1799096043462, false, 0, false, '{}');

INSERT INTO belfry.paused_group VALUES (1, 'TRIGGER', 'held');
INSERT INTO belfry.paused_group VALUES (1, 'JOB', 'to come');

INSERT INTO belfry.queue VALUES (1, 'night', false, 1);
INSERT INTO belfry.queue VALUES (1, 'shut', true, NULL);

INSERT INTO belfry.run VALUES (1985976101564841996, 1893974400000, 1893974400000, '08d7ac38-2d47-477e-afe5-b68c6057906d', '08d7ac38-2d47-477e-afe5-b73499fc4c6d', 1, 1, 5, 1, 0, true, true, false, true, false, 'crashed', 'default', '1DEFAULTrunning', '1startedrunning', 'SCHEDULE', 'LAST', '{"handler":"specimen","recover":true,"options":{"queue":"default","overlap":"WAIT"}}', '{}', '{}', NULL, NULL, NULL, 1, NULL, 0.25, '[{"number":1,"time":"2030-01-07T00:00:00Z","text":"so far"}]');
INSERT INTO belfry.run VALUES (1985976165603475470, 1893974460000, 1893974460000, '097a6fc2-3d4a-48c8-9c43-69d9d5295f7e', '097a6fc2-3d4a-48c8-9c43-68612c85991e', 1, 1, 5, 1, 0, true, false, false, false, false, 'crashed', 'default', '1DEFAULTrunning-at-most-once', '1DEFAULTlast', 'SCHEDULE', 'LAST', '{"handler":"specimen"}', '{}', '{}', NULL, NULL, NULL, 1, NULL, NULL, NULL);

INSERT INTO belfry.schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"belfry"', NULL, 'scheduler', '2027-01-04 20:54:02.955066', 0, true);
INSERT INTO belfry.schema_history VALUES (1, '1', 'scheduler', 'SQL', 'V1__scheduler.sql', 510925046, 'scheduler', '2027-01-04 20:54:02.955066', 34, true);

INSERT INTO belfry.subscriber VALUES (1, 'pager');

INSERT INTO belfry.token VALUES (1, 'viewer', '\x0000000000000000000000000000000000000000000000000000000000000000', 'VIEWER', 1799096044686, 'admin');

INSERT INTO belfry.trigger VALUES ('3e43d931-9801-4d20-8278-07e8180142fd', -4133669690934412505, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 1, 5, false, '1startedretrying', '1DEFAULTretrying', 'FINISHING', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('3e43d931-9801-4d20-8278-0650e1aa9efd', -4133669690934412505, 1893978088003, 1893974400000, NULL, 1893974400000, NULL, 1, 1, 5, false, '13e43d931-9801-4d20-8278-0650e1aa9efd', '1DEFAULTretrying', 'READY', 'RETRY', '{}', NULL, NULL, NULL, NULL, '{"occurrence":"3e43d931-9801-4d20-8278-0650e1aa9efd","job":{"key":{"group":"DEFAULT","name":"retrying"},"spec":{"handler":"specimen","recover":true,"options":{"queue":"default","retry":{"attempts":3,"delay":"PT1H","backoff":2.0,"maxDelay":"PT1H","jitter":0.1},"overlap":"ALLOW"}},"durable":true,"data":"{}"},"trigger":{"group":"started","name":"retrying"},"triggerId":"3e43d931-9801-4d20-8278-07e8180142fd","data":"{}","priority":5,"scheduled":"2030-01-07T00:00:00Z","due":"2030-01-07T00:00:00Z","cause":"RETRY","hold":"LAST","attempt":2,"failures":1,"place":{"count":1}}');
INSERT INTO belfry.trigger VALUES ('9d027116-0524-4d8b-ac25-bf3b31a33063', 7289758455549997927, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 1, 5, false, '1startedunscheduled', '1DEFAULTunscheduled', 'STOPPED', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('05d7b157-f920-4585-8843-380eda4eeed6', -4243628919619831687, 1894060800000, 1894060800000, 1893974400000, 1893974400000, NULL, 1, 1, 5, false, '1DEFAULTcounter', '1DEFAULTcounter', 'READY', '{"schedule":{"type":"simple","interval":"PT24H","repeatCount":-1},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('ec272497-3eab-4ab5-a0dd-1465d60be98c', -4133669690934412505, 1894017600000, 1894017600000, 1893974400993, 1893758400000, NULL, 1, 1, 5, false, '1DEFAULTmissed', '1DEFAULTmissed', 'READY', '{"schedule":{"type":"simple","interval":"PT24H","repeatCount":-1},"zone":"Etc/UTC"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('08d7ac38-2d47-477e-afe5-b73499fc4c6d', 2259175258398995653, NULL, NULL, 1893974400000, 1893974400000, NULL, 1, 1, 5, false, '1startedrunning', '1DEFAULTrunning', 'FINISHING', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('3de58c65-6240-49fa-a25a-f1e3632ffc28', 2259175258398995653, 1893974401083, 1893974401083, NULL, 1893974401083, NULL, 0, 1, 5, false, '1DEFAULTMT_67b88bc4-9028-4c53-8cd3-4bc31865b5ae', '1DEFAULTrunning', 'BLOCKED', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('097a6fc2-3d4a-48c8-9c43-68612c85991e', 7289758455549997927, NULL, NULL, 1893974460000, 1893974460000, NULL, 1, 1, 5, false, '1DEFAULTlast', '1DEFAULTrunning-at-most-once', 'FINISHING', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13cf-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1894060800000, 1894060800000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulescalendars', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"@daily","dialect":"unix"},"calendars":["bank","all-six"],"misfire":"skip","misfireThreshold":"PT168H"}', '{"kind":"calendars"}', 'A calendars trigger', 'bankall-six', 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d0-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulescounted', '1odd names值/%', 'READY', '{"schedule":{"type":"simple","interval":"PT20H","repeatCount":9},"zone":"Etc/UTC","misfire":"now-with-existing-count"}', '{"kind":"counted"}', 'A counted trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d1-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulesdelay', '1odd names值/%', 'READY', '{"schedule":{"type":"delay","delay":"PT20H"},"zone":"Etc/UTC"}', '{"kind":"delay"}', 'A delay trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d2-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulesmonthly', '1odd names值/%', 'READY', '{"schedule":{"type":"calendar","interval":1,"unit":"MONTHS"},"zone":"Europe/Berlin","misfire":"smart"}', '{"kind":"monthly"}', 'A monthly trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d3-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1893976200000, 1893976200000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulesonce', '1odd names值/%', 'READY', '{"schedule":{"type":"once"},"zone":"Etc/UTC"}', '{"kind":"once"}', 'A once trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d4-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1894014000000, 1894014000000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulesquartz', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"0 0 12 ? * MON-FRI","dialect":"quartz"},"zone":"Europe/Berlin","misfire":"fire-all"}', '{"kind":"quartz"}', 'A quartz trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d5-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1894017779844, 1894017600000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulesspring', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"0 0 12 * * 1","dialect":"spring"},"jitter":"PT5M"}', '{"kind":"spring"}', 'A spring trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d6-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1894064400000, 1893978000000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1schedulesunix', '1odd names值/%', 'READY', '{"schedule":{"type":"cron","expression":"0 9 * * 1","dialect":"unix"},"zone":"Asia/Shanghai","calendars":["bank"],"onExcluded":"next"}', '{"kind":"unix"}', 'A unix trigger', 'bank', 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('9158d24c-13d7-4bd0-9a33-31c6b56f20f6', 7289758455549997927, 1894006800000, 1894006800000, NULL, 1893976200000, 1928534400000, 0, 1, 7, false, '1scheduleswindow', '1odd names值/%', 'READY', '{"schedule":{"type":"daily","interval":4,"unit":"HOURS","days":["MONDAY","TUESDAY","WEDNESDAY","THURSDAY","FRIDAY"],"from":"09:00:00","until":"17:00:00","repeatCount":-1},"zone":"Etc/UTC","misfire":"smart"}', '{"kind":"window"}', 'A window trigger', NULL, 'file:jobs.yaml', NULL, NULL);
INSERT INTO belfry.trigger VALUES ('57c22762-7249-478e-8d57-480783b3da1e', -4133669690934412505, 1893976200000, 1893976200000, NULL, 1893976200000, NULL, 0, 1, 5, false, '1timersorder-1', '1timersspecimen', 'READY', '{"schedule":{"type":"once"},"misfire":"fire-all"}', '{"order":{"@long":"1"}}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO belfry.trigger VALUES ('7868cd27-7e6d-423d-b16a-fca95c6f76de', 2259175258398995653, 1893974400000, 1893974400000, NULL, 1893974400000, NULL, 0, 1, 5, true, '1heldpaused', '1DEFAULTpaused', 'READY', '{"schedule":{"type":"once"},"zone":"Etc/UTC","misfire":"smart"}', '{}', NULL, NULL, NULL, NULL, NULL);

SELECT pg_catalog.setval('belfry.alert_id_seq', 2, true);

SELECT pg_catalog.setval('belfry.audit_id_seq', 1, true);

SELECT pg_catalog.setval('belfry.cluster_id_seq', 1, true);

SELECT pg_catalog.setval('belfry.lane_entry_seq', 4, true);

SELECT pg_catalog.setval('belfry.node_id_seq', 1, true);

SELECT pg_catalog.setval('belfry.run_counter', 14, true);

ALTER TABLE ONLY belfry.alert
    ADD CONSTRAINT alert_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.alert
    ADD CONSTRAINT alert_subject_cluster_key UNIQUE (subject, cluster);

ALTER TABLE ONLY belfry.arrival
    ADD CONSTRAINT arrival_pkey PRIMARY KEY (job_key, scheduled_at);

ALTER TABLE ONLY belfry.attention
    ADD CONSTRAINT attention_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.calendar
    ADD CONSTRAINT calendar_pkey PRIMARY KEY (key);

ALTER TABLE ONLY belfry.cluster
    ADD CONSTRAINT cluster_name_key UNIQUE (name);

ALTER TABLE ONLY belfry.cluster
    ADD CONSTRAINT cluster_pkey PRIMARY KEY (id);

ALTER TABLE ONLY belfry.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (cluster, subscriber, alert);

ALTER TABLE ONLY belfry.dependency
    ADD CONSTRAINT dependency_pkey PRIMARY KEY (upstream, downstream);

ALTER TABLE ONLY belfry.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.history_1_21921
    ADD CONSTRAINT history_1_21921_pkey PRIMARY KEY (cluster, id);

ALTER TABLE ONLY belfry.imported
    ADD CONSTRAINT imported_pkey PRIMARY KEY (item);

ALTER TABLE ONLY belfry.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (key);

ALTER TABLE ONLY belfry.lane
    ADD CONSTRAINT lane_pkey PRIMARY KEY (entry);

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

ALTER TABLE ONLY belfry.schema_history
    ADD CONSTRAINT schema_history_pk PRIMARY KEY (installed_rank);

ALTER TABLE ONLY belfry.sign_in
    ADD CONSTRAINT sign_in_pkey PRIMARY KEY (cluster, hash);

ALTER TABLE ONLY belfry.subscriber
    ADD CONSTRAINT subscriber_pkey PRIMARY KEY (cluster, name);

ALTER TABLE ONLY belfry.token
    ADD CONSTRAINT token_digest_cluster_key UNIQUE (digest, cluster);

ALTER TABLE ONLY belfry.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (cluster, name);

ALTER TABLE ONLY belfry.trigger
    ADD CONSTRAINT trigger_pkey PRIMARY KEY (key);

CREATE INDEX arrival_waiting ON belfry.arrival USING btree (job_key, scheduled_at) WHERE (NOT released);

CREATE INDEX attention_by_job ON belfry.attention USING btree (job_key, id);

CREATE INDEX dependency_by_downstream ON belfry.dependency USING btree (downstream);

CREATE INDEX history_by_job ON ONLY belfry.history USING btree (job_key, id);

CREATE INDEX history_1_21921_job_key_id_idx ON belfry.history_1_21921 USING btree (job_key, id);

CREATE INDEX history_by_occurrence ON ONLY belfry.history USING btree (occurrence) WHERE ((attempt > 1) OR (outcome <> 'SUCCEEDED'::text));

CREATE INDEX history_1_21921_occurrence_idx ON belfry.history_1_21921 USING btree (occurrence) WHERE ((attempt > 1) OR (outcome <> 'SUCCEEDED'::text));

CREATE INDEX history_by_outcome ON ONLY belfry.history USING btree (outcome, id) WHERE (outcome <> 'SUCCEEDED'::text);

CREATE INDEX history_1_21921_outcome_id_idx ON belfry.history_1_21921 USING btree (outcome, id) WHERE (outcome <> 'SUCCEEDED'::text);

CREATE INDEX job_by_origin ON belfry.job USING btree (origin) WHERE (origin IS NOT NULL);

CREATE INDEX job_with_deadline ON belfry.job USING btree (key) WHERE (deadline IS NOT NULL);

CREATE INDEX lane_by_cluster ON belfry.lane USING btree (cluster, id);

CREATE INDEX receipt_by_age ON belfry.receipt USING btree (cluster, made_at);

CREATE UNIQUE INDEX run_exclusive ON belfry.run USING btree (job_key) WHERE exclusive;

CREATE INDEX run_stopping ON belfry.run USING btree (node) WHERE (stop IS NOT NULL);

CREATE INDEX schema_history_s_idx ON belfry.schema_history USING btree (success);

CREATE INDEX trigger_blocked ON belfry.trigger USING btree (job_key, due_at, priority DESC) WHERE (state = 'BLOCKED'::text);

CREATE INDEX trigger_by_job ON belfry.trigger USING btree (job_key, nominal_at);

CREATE INDEX trigger_due ON belfry.trigger USING btree (lane, due_at, priority DESC) WHERE ((state = 'READY'::text) AND (NOT paused));

CREATE INDEX trigger_with_calendars ON belfry.trigger USING btree (key) WHERE (calendars IS NOT NULL);

ALTER INDEX belfry.history_by_job ATTACH PARTITION belfry.history_1_21921_job_key_id_idx;

ALTER INDEX belfry.history_by_occurrence ATTACH PARTITION belfry.history_1_21921_occurrence_idx;

ALTER INDEX belfry.history_by_outcome ATTACH PARTITION belfry.history_1_21921_outcome_id_idx;

ALTER INDEX belfry.history_pkey ATTACH PARTITION belfry.history_1_21921_pkey;

