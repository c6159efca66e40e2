-- Rows in the form in which the Spring starter of 0.1.0 wrote them. Load them after formats/v1/dump.sql.
-- In a key, | stands for U+0001.

INSERT INTO belfry.cluster (name) VALUES ('belfry-spring-applications'), ('quartzScheduler'), ('eu'), ('eu:west');

INSERT INTO belfry.lane (cluster, id, queue, handler, recover) VALUES
    (2, 4782559550659640001, 'default', 'application', false),
    (3, -4534644989484581375, 'default', 'scheduled:bank/interest.accrue', false);

INSERT INTO belfry.job (version, durable, paused, key, spec, data, description, origin)
SELECT 1, true, false, replace(key, '|', E'\1'), spec, data, description, origin
FROM (VALUES
    ('2|DEFAULT|quartzScheduler', '{"handler":"application"}', '{}', 'bank', NULL),
    ('2|DEFAULT|neverOpened', '{"handler":"application"}', '{}', 'shop', NULL),
    ('2|beans:quartzScheduler:bank|1799452733637-5f0d3694-6f49-45b1-8948-3015e5ccff28', '{"handler":"application"}',
     '{"node":"pod-0","beans":[{"kind":"TRIGGER","key":{"group":"DEFAULT","name":"often"}},{"kind":"JOB","key":{"group":"DEFAULT","name":"fees"}}]}',
     NULL, NULL),
    ('2|beans:eu:west:bank:v2|1799452733638-5f0d3694-6f49-45b1-8948-3015e5ccff29', '{"handler":"application"}',
     '{"node":"pod-1","beans":[{"kind":"JOB","key":{"group":"值","name":"fees"}}],"startingSince":"2027-01-08T23:58:53.638Z"}',
     'Taken for gone', NULL),
    -- A remote worker's record, in its own cluster.
    ('4|beans:eu:west:shop|1799452733639-5f0d3694-6f49-45b1-8948-3015e5ccff2a', '{"handler":"application"}',
     '{"node":"pod-2","beans":[{"kind":"TRIGGER","key":{"group":"DEFAULT","name":"sweep"}}]}', NULL, NULL),
    -- A user's job whose handler happens to have the same name.
    ('4|beans:eu:roast|daily', '{"handler":"application"}', '{}', NULL, NULL),
    ('3|scheduled:bank|interest.accrue',
     '{"handler":"scheduled:bank/interest.accrue","options":{"queue":"default","overlap":"WAIT"}}',
     '{"instances":["pod-0"]}', NULL, 'scheduled:bank')
) AS job (key, spec, data, description, origin);

INSERT INTO belfry.trigger (id, lane, due_at, nominal_at, previous_at, start_at, fired, version, priority, paused,
                            key, job_key, state, plan, data, origin)
VALUES ('9c93e1fd-4ff7-4bde-802c-d9a92d9d5966', -4534644989484581375, 1799456334408, 1799456334408, 1799452734408,
        1799452734408, 1, 1, 5, false, E'3\1scheduled:bank\1interest.accrue', E'3\1scheduled:bank\1interest.accrue',
        'READY', '{"schedule":{"type":"simple","interval":"PT1H","repeatCount":-1},"zone":"Pacific/Chatham"}', '{}',
        'scheduled:bank');
