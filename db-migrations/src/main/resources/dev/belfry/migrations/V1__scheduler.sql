-- Belfry's tables. Several clusters can share them.
--
-- Times are epoch milliseconds and spans are milliseconds.
-- A key is the cluster's id, the group and the name, joined by U+0001 and compared as bytes, so
-- one index serves a key, a group and a cluster. There are no foreign keys: the store keeps rows
-- consistent with row locks, at a fraction of their cost on the fast path.

CREATE TABLE belfry.cluster (
    id            integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name          text NOT NULL UNIQUE,
    clock_offset  bigint NOT NULL DEFAULT 0,           -- only tests set it
    retention     bigint NOT NULL DEFAULT 2592000000,  -- 30 days
    history_since bigint NOT NULL DEFAULT 0            -- history before this is gone, or never was here
);

-- Database time, for leases.
CREATE FUNCTION belfry.real_ms() RETURNS bigint LANGUAGE sql VOLATILE
AS $$ SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint $$;

-- The store clock, for due times, in microseconds.
CREATE FUNCTION belfry.now_us(cluster integer) RETURNS bigint LANGUAGE plpgsql VOLATILE
AS $$
BEGIN
    RETURN floor(date_part('epoch', clock_timestamp()) * 1000000)::bigint
        + 1000 * (SELECT c.clock_offset FROM belfry.cluster c WHERE c.id = cluster);
END
$$;

-- A run's id is its time, shifted left by 20 bits, plus a counter. History is therefore ordered,
-- searched and partitioned by time through its primary key alone.
CREATE SEQUENCE belfry.run_counter MINVALUE 0 MAXVALUE 1048575 CYCLE;

CREATE FUNCTION belfry.run_id(at bigint) RETURNS bigint LANGUAGE sql VOLATILE
AS $$ SELECT (at << 20) | nextval('belfry.run_counter') $$;

CREATE TABLE belfry.job (
    version      bigint NOT NULL,
    deadline     bigint,                -- a copy from spec, for the index
    sole_trigger uuid,                  -- set while a non-durable job has only ever had this trigger
    durable      boolean NOT NULL,
    paused       boolean NOT NULL,
    key          text COLLATE "C" PRIMARY KEY,
    spec         text NOT NULL,         -- JSON: JobSpec
    data         text NOT NULL,         -- JSON, as defined
    saved_data   text,                  -- JSON, as the last run left it; overrides data
    description  text,
    origin       text
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

CREATE INDEX job_by_origin ON belfry.job (origin) WHERE origin IS NOT NULL;
CREATE INDEX job_with_deadline ON belfry.job (key) WHERE deadline IS NOT NULL;

-- All that can fall due. A row is a trigger or, if work is set, a waiting attempt: a retry, a
-- recovery, a backfill, a dependent run or a claim that was handed back. Those have the empty
-- group, their occurrence's id as name and id, and their cause in place of a plan. Their start is
-- when the occurrence fell due, and fired is 0 if it was asked for by hand.
CREATE TABLE belfry.trigger (
    id          uuid NOT NULL,
    lane        bigint NOT NULL,
    due_at      bigint,
    nominal_at  bigint,
    previous_at bigint,
    start_at    bigint NOT NULL,
    end_at      bigint,
    fired       bigint NOT NULL,
    version     bigint NOT NULL,
    priority    integer NOT NULL,
    paused      boolean NOT NULL,
    key         text COLLATE "C" PRIMARY KEY,
    job_key     text COLLATE "C" NOT NULL,
    state       text NOT NULL,          -- see TriggerRow.State
    plan        text NOT NULL,          -- JSON: Plan
    data        text NOT NULL,
    description text,
    calendars   text,                   -- a copy of the names in plan, each between two U+0001
    origin      text,
    problem     text,
    work        text                    -- JSON: Work
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

CREATE INDEX trigger_due ON belfry.trigger (lane, due_at, priority DESC) WHERE state = 'READY' AND NOT paused;
CREATE INDEX trigger_by_job ON belfry.trigger (job_key, nominal_at);
CREATE INDEX trigger_blocked ON belfry.trigger (job_key, due_at, priority DESC) WHERE state = 'BLOCKED';
CREATE INDEX trigger_with_calendars ON belfry.trigger (key) WHERE calendars IS NOT NULL;

-- What each lane's id, a hash, stands for. A lane can be listed twice: a unique index would make
-- one caller's open transaction hold up the next.
CREATE TABLE belfry.lane (
    entry   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cluster integer NOT NULL,
    id      bigint NOT NULL,
    queue   text NOT NULL,
    handler text NOT NULL,
    recover boolean NOT NULL
);

CREATE INDEX lane_by_cluster ON belfry.lane (cluster, id);

CREATE TABLE belfry.queue (
    cluster     integer NOT NULL,
    name        text NOT NULL,
    paused      boolean NOT NULL DEFAULT false,
    max_running integer,
    PRIMARY KEY (cluster, name)
);

CREATE TABLE belfry.calendar (
    key        text COLLATE "C" PRIMARY KEY,
    definition text NOT NULL,           -- JSON: CalendarDefinition
    version    bigint NOT NULL,
    origin     text
);

CREATE TABLE belfry.paused_group (
    cluster integer NOT NULL,
    kind    text NOT NULL,              -- JOB, TRIGGER, or ALL with an empty name
    name    text COLLATE "C" NOT NULL,
    PRIMARY KEY (cluster, kind, name)
);

-- Whether a new trigger is caught by a pause. While all groups are paused, each group that gets a
-- trigger is paused by name too, as in Quartz.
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

-- One row for each life of a node. Its times are database time.
CREATE TABLE belfry.node (
    id          integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cluster     integer NOT NULL,
    name        text NOT NULL,
    info        text NOT NULL,          -- JSON: NodeInfo
    state       text NOT NULL,          -- ACTIVE, STANDBY or LOST
    lease       bigint NOT NULL,
    joined_at   bigint NOT NULL,
    renewed_at  bigint NOT NULL,
    has_session boolean NOT NULL DEFAULT false,  -- it holds an advisory lock for as long as it lives
    revocations bigint NOT NULL DEFAULT 0,
    cleared     boolean NOT NULL DEFAULT false,  -- it is lost, and all its runs have been taken
    lacks       text[] NOT NULL DEFAULT '{}'
) WITH (fillfactor = 20, vacuum_truncate = false);

-- Claimed runs. A row is the ownership: deleting it, as its node, is the fence. It holds a copy of
-- the job, which may be gone by the time that the run needs recovering.
CREATE TABLE belfry.run (
    id           bigint PRIMARY KEY,
    scheduled_at bigint NOT NULL,
    due_at       bigint NOT NULL,
    occurrence   uuid NOT NULL,
    trigger_id   uuid,
    cluster      integer NOT NULL,
    node         integer NOT NULL,
    priority     integer NOT NULL,
    attempt      integer NOT NULL,
    failures     integer NOT NULL,
    durable      boolean NOT NULL,
    exclusive    boolean NOT NULL,
    revocable    boolean NOT NULL,      -- it may be taken as soon as its node's session is gone
    followed     boolean NOT NULL,      -- its end needs more than a history row
    job_deleted  boolean NOT NULL DEFAULT false,
    node_name    text NOT NULL,
    queue        text NOT NULL,
    job_key      text COLLATE "C" NOT NULL,
    trigger_key  text COLLATE "C",
    cause        text NOT NULL,
    hold         text NOT NULL,
    spec         text NOT NULL,
    job_data     text NOT NULL,
    data         text NOT NULL,
    lost_start   bigint,
    previous_at  bigint,                -- these three are Work.Place
    next_at      bigint,
    fired        bigint,
    stop         text,
    progress     double precision,
    log          text                   -- JSON: LogLine[]
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

CREATE UNIQUE INDEX run_exclusive ON belfry.run (job_key) WHERE exclusive;
CREATE INDEX run_stopping ON belfry.run (node) WHERE stop IS NOT NULL;

-- Finished attempts, with one partition for each cluster and UTC day.
CREATE TABLE belfry.history (
    id              bigint NOT NULL,
    scheduled_at    bigint NOT NULL,
    started_at      bigint,
    ended_at        bigint NOT NULL,
    occurrence      uuid NOT NULL,
    cluster         integer NOT NULL,
    attempt         integer NOT NULL,
    job_key         text COLLATE "C" NOT NULL,
    trigger_key     text COLLATE "C",
    cause           text NOT NULL,
    outcome         text NOT NULL,
    node_name       text,
    error           text,
    result          text,
    progress        double precision,
    log             text,
    skipped_through bigint,
    skipped_count   bigint,
    work            text,               -- JSON: Work, kept where an operator may want to retry
    PRIMARY KEY (cluster, id)
) PARTITION BY RANGE (cluster, id);

CREATE INDEX history_by_job ON belfry.history (job_key, id);
CREATE INDEX history_by_outcome ON belfry.history (outcome, id) WHERE outcome <> 'SUCCEEDED';
CREATE INDEX history_by_occurrence ON belfry.history (occurrence) WHERE attempt > 1 OR outcome <> 'SUCCEEDED';

-- Makes sure that a day's partition exists.
--
-- A session that is reading the list of partitions while one is attached can keep the old list. So
-- a caller that will soon commit first tries to have the table to itself. If a long reader such as
-- a dump is in the way, it goes on with the weaker lock, which blocks neither reads nor writes.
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

-- Copies of the history rows that await an operator, out of retention's reach.
CREATE TABLE belfry.attention (LIKE belfry.history, PRIMARY KEY (cluster, id));

CREATE INDEX attention_by_job ON belfry.attention (job_key, id);

CREATE TABLE belfry.dependency (
    upstream   text COLLATE "C" NOT NULL,
    downstream text COLLATE "C" NOT NULL,
    PRIMARY KEY (upstream, downstream)
);

CREATE INDEX dependency_by_downstream ON belfry.dependency (downstream);

-- Which upstream jobs have succeeded, for a dependent job and a scheduled time. The row stays once
-- the job is released, so that it is released only once.
CREATE TABLE belfry.arrival (
    job_key      text COLLATE "C" NOT NULL,
    scheduled_at bigint NOT NULL,
    due_at       bigint,                -- when they fell due; null if all were run by hand
    occurrence   uuid NOT NULL DEFAULT gen_random_uuid(),
    arrived      text[] NOT NULL,
    released     boolean NOT NULL DEFAULT false,
    changed_at   bigint NOT NULL,
    PRIMARY KEY (job_key, scheduled_at)
);

CREATE INDEX arrival_waiting ON belfry.arrival (job_key, scheduled_at) WHERE NOT released;

CREATE TABLE belfry.alert (
    cluster   integer NOT NULL,
    id        bigint GENERATED ALWAYS AS IDENTITY,
    subject   text COLLATE "C" NOT NULL,  -- what it is about, so that it is raised once
    type      text NOT NULL,
    raised_at bigint NOT NULL,
    message   text NOT NULL,
    job_key   text COLLATE "C",
    run       bigint,
    PRIMARY KEY (cluster, id),
    UNIQUE (subject, cluster)
);

CREATE TABLE belfry.subscriber (
    cluster integer NOT NULL,
    name    text NOT NULL,
    PRIMARY KEY (cluster, name)
);

-- Alerts that a subscriber has yet to get. Its times are database time.
CREATE TABLE belfry.delivery (
    cluster    integer NOT NULL,
    subscriber text NOT NULL,
    alert      bigint NOT NULL,
    due_at     bigint NOT NULL,
    expires_at bigint NOT NULL,
    tries      integer NOT NULL DEFAULT 0,
    PRIMARY KEY (cluster, subscriber, alert)
);

-- The service's tables. Their times are database time.

CREATE TABLE belfry.token (
    cluster    integer NOT NULL,
    name       text COLLATE "C" NOT NULL,
    digest     bytea NOT NULL,          -- SHA-256 of the secret
    role       text NOT NULL,
    created_at bigint NOT NULL,
    created_by text NOT NULL,
    PRIMARY KEY (cluster, name),
    UNIQUE (digest, cluster)
);

CREATE TABLE belfry.audit (
    cluster integer NOT NULL,
    id      bigint GENERATED ALWAYS AS IDENTITY,
    made_at bigint NOT NULL,
    actor   text NOT NULL,
    action  text NOT NULL,
    subject text NOT NULL,
    before  text,                       -- JSON
    after   text,                       -- JSON
    PRIMARY KEY (cluster, id)
);

-- The replies to writes that came with an idempotency key.
CREATE TABLE belfry.receipt (
    made_at bigint NOT NULL,
    cluster integer NOT NULL,
    key     bytea NOT NULL,             -- a digest of the caller's name and the key
    request bytea NOT NULL,             -- a digest of the request
    version bigint,
    reply   bytea NOT NULL,             -- gzip
    PRIMARY KEY (key, cluster)
);

ALTER TABLE belfry.receipt ALTER reply SET STORAGE EXTERNAL;
CREATE INDEX receipt_by_age ON belfry.receipt (cluster, made_at);

-- What imports have seen, so that a repeat does not bring back what has run or been removed since.
CREATE TABLE belfry.imported (
    item text COLLATE "C" PRIMARY KEY   -- a key, then its kind and the times that tell its uses apart
);

-- Sign-ins to the dashboard. Both secrets are kept as SHA-256 hashes, and the time is database time.
CREATE TABLE belfry.sign_in (
    cluster    integer NOT NULL,
    hash       text NOT NULL,
    token_hash text NOT NULL,
    expires_at bigint NOT NULL,
    PRIMARY KEY (cluster, hash)
);
