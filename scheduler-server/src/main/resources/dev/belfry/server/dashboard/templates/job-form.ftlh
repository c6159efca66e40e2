<#assign title = key???then("Edit " + key, "New job"), leave = key???then(f.buildLink("/ui/job", key), "/ui/jobs")>
<#macro field label name hint="" fixed=false><label>${label} <input name="${name}" value="${job[name]!}" placeholder="${hint}"<#if fixed> readonly</#if><#if name == "name"> required</#if>></label></#macro>
<#-- One row for each name, and a blank one for the next. -->
<#macro picker label name joined source><fieldset class="picker"><legend>${label}</legend><#list joined?has_content?then(joined?split(separator), []) + [""] as value><input name="${name}" value="${value}" list="${source}" placeholder="${value?is_first?then('None', 'Another')}" aria-label="${label}"></#list></fieldset></#macro>
<#assign examples = {"cron": "0 0 9 ? * MON-FRI", "every": "5m", "delay": "30s", "at": "2030-01-31 09:00", "interval": "1 month", "daily": "every: 15m, from: 09:00, until: 17:00"}>
<#macro more name value example><details<#if value?has_content> open</#if>><summary>More settings</summary><label><span class="small">Any other key of a jobs file, as YAML</span><textarea name="${name}" rows="4" spellcheck="false" placeholder="${example}">${value}</textarea></label></details></#macro>
<#macro version title lines others><div><h3>${title}</h3><pre tabindex="0"><#list lines as line><#if others?seq_contains(line)>${line}<#else><mark>${line}</mark></#if>${"\n"}</#list></pre></div></#macro>
<@ui.page title "jobs">
<div class="head"><div><a class="crumb" href="${leave}">← ${key???then("The job", "Jobs")}</a><h1>${title}</h1></div></div>
<#if theirs??>
<div class="stack" id="conflict" tabindex="-1"<#if conflict??> data-focus</#if>>
<@ui.note "bad"><b>Someone else has changed this job, so nothing was saved.</b> Your edit is still in the form: save again to overwrite their version, or <a href="${f.buildLink('/ui/job/edit', key)}" data-discard>start from theirs</a>.</@ui.note>
<div class="card body"><div class="halves"><@version "Stored now" theirs yours/><@version "Your edit" yours theirs/></div></div>
</div>
</#if>
<#if origin??><@ui.origin origin "job"/></#if>
<form class="split" id="job" method="post" action="/ui/job/save" data-preview="/ui/job/preview" autocomplete="off">
  <#-- Enter presses a form's first button. -->
  <button class="unseen" tabindex="-1" aria-hidden="true"></button>
  <@ui.hidden {"csrf": csrf, "once": once, "back": here, "versions": versions, "was": was!"", "partial": partial?then("on", ""), "overwrite": theirs???then("on", "")}/>
  <div class="stack">
    <section class="card">
      <header><h2>What runs</h2></header>
      <div class="body">
        <div class="fields"><@field "Name" "name" "" key??/><@field "Group" "group" "DEFAULT" key??/><label>Kind <@ui.select "kind" job.kind!"" {"handler": "Class or handler", "http": "HTTP request", "command": "Command"}/></label></div>
        <label>Description <textarea class="prose" name="description" rows="1">${job.description!}</textarea></label>
        <div class="stack" data-kind="handler">
          <@field "Class or handler" "handler" "com.example.AccrueInterest"/>
          <label>Data, as YAML or JSON <textarea name="data" rows="3" spellcheck="false" placeholder="product: savings">${job.data!}</textarea></label>
        </div>
        <div class="fields" data-kind="http"><@field "URL" "url" "https://example.com/reconcile"/><@field "Method" "method" "GET"/></div>
        <div data-kind="command"><@field "Program and arguments, with commas between" "command" "/usr/bin/rsync, -a, from, to"/></div>
      </div>
    </section>
    <section class="card">
      <header><h2>When</h2></header>
      <div class="body">
        <#if partial><@ui.note "info">This job's timers, or its many triggers, are not shown. They stay as they are.</@ui.note></#if>
        <#list triggers as trigger>
        <#assign at = trigger?index + ".">
        <fieldset class="trigger" aria-label="Trigger ${trigger?counter}">
          <@ui.hidden {at + "stored": trigger.stored!"", at + "name": trigger.name!""}/>
          <div class="row spread"><h3>Trigger ${trigger?counter}</h3><button class="quiet" formaction="/ui/job/preview" name="remove-trigger" value="${trigger?index}" formnovalidate aria-label="Remove trigger ${trigger?counter}"><@ui.icon "delete"/>Remove</button></div>
          <div class="fields">
            <label>Type <@ui.select at + "type" trigger.type {"cron": "Cron", "every": "At a fixed rate", "delay": "After each run ends", "at": "Once", "interval": "Calendar interval", "daily": "Daily window"}/></label>
            <label>Schedule <input class="mono" name="${at}schedule" value="${trigger.schedule!}" placeholder="${examples[trigger.type]!}" spellcheck="false"<#if added?? && trigger?is_last> data-focus</#if>></label>
            <label>Zone <input name="${at}zone" value="${trigger.zone!}" list="zones" placeholder="UTC"></label>
          </div>
          <div class="fields">
            <@picker "Calendars" at + "calendars" trigger.calendars!"" "calendar-names"/>
            <#assign policies = {"": "Run once, then go on", "fire-all": "Run all that were missed", "skip": "Skip them"}, policy = trigger.misfire!"">
            <label>After missed firings <@ui.select at + "misfire" policy policies[policy]???then(policies, policies + {policy: policy})/></label>
          </div>
          <@more at + "more" trigger.more!"" "on-excluded: next\njitter: 30s\nend: 2030-12-31"/>
        </fieldset>
        </#list>
        <#if mayAdd><div><button formaction="/ui/job/preview" name="add-trigger" value="on" formnovalidate><@ui.icon "add"/>Add a trigger</button></div></#if>
        <@picker "Run after these jobs have succeeded" "after" job.after!"" "job-names"/>
      </div>
    </section>
    <section class="card">
      <header><h2>How</h2></header>
      <div class="body">
        <div class="fields"><@field "Queue" "queue" "default"/><@field "Attempts" "attempts" "1"/><@field "First retry after" "delay" "10s"/></div>
        <div class="fields"><@field "Timeout" "timeout" "None"/><@field "Deadline" "deadline" "None"/><label>If it is still running <@ui.select "overlap" job.overlap!"" {"": "Run both", "wait": "Wait for it", "skip": "Skip the new run", "replace": "Replace it", "ordered": "Wait until all earlier ones succeeded"}/></label></div>
        <div class="fields"><@field "Rate limit" "rate-limit" "None, or as 5/s"/><@field "Most at once" "concurrency-limit" "Any"/><@field "Limit each value of this data entry" "limit-key" "None"/></div>
        <div class="fields"><@field "Shards" "shards" "None"/><@field "Keep its history for" "retention" "As the cluster"/></div>
        <label class="check"><input type="checkbox" name="broadcast"<#if job.broadcast??> checked</#if>> Broadcast: run it once on each node</label>
        <label class="check"><input type="checkbox" name="recover"<#if job.recover??> checked</#if>> Run it again if its node is lost mid-run</label>
        <label class="check"><input type="checkbox" name="durable"<#if job.durable??> checked</#if>> Keep it when it has no trigger left</label>
        <@more "more" job.more!"" "retry: {backoff: 3, max-delay: 10m}\nhttp: {headers: {Accept: application/json}}"/>
      </div>
    </section>
  </div>
  <section class="card pinned">
    <header><h2>Next firings</h2><span>in each trigger's zone</span></header>
    <div aria-live="polite">
      <ul class="items" id="preview">
        <#list previews as preview>
        <#if preview.problem??><li class="bad"><@ui.icon "bad"/><div><span class="name">${preview.description}</span><span class="small">${f.formatMessage(preview.problem)}</span></div></li>
        <#else><li><div><span class="name">${preview.description}</span><#if preview.times?has_content><@ui.firings preview.times preview.zone/><#else><span class="small">It has no next time.</span></#if></div></li></#if>
        <#else>
        <li class="soft">Type a schedule to see its next firings here. Without one, the job runs on demand or after other jobs.</li>
        </#list>
      </ul>
    </div>
    <footer><a class="button" href="${leave}" data-discard>Cancel</a><button class="primary"><#if theirs??>Overwrite<#elseif key??>Save<#else>Create the job</#if></button></footer>
  </section>
</form>
</@ui.page>
