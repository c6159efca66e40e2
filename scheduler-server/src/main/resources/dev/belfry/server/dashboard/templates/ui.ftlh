<#-- The frame and the parts that pages share. Every template has them as ui. -->
<#assign circle = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z">
<#assign paths = {
  "overview": "M4 20V11M10 20V4M16 20v-6M21 20H3",
  "jobs": "M9 6h12M9 12h12M9 18h12M4 6h.01M4 12h.01M4 18h.01",
  "runs": "M3 12h4l3-8l4 16l3-8h4",
  "calendars": "M4 6h16v15H4zM4 11h16M8 3v4M16 3v4",
  "nodes": "M3 4h18v7H3zM3 14h18v7H3zM7 7.5h.01M7 17.5h.01",
  "audit": "M6 3h9l4 4v14H6zM10 12h5M10 16h5",
  "attention": "M12 4L2 20h20zM12 10v4M12 17h.01",
  "grid": "M4 4h16v16H4zM4 12h16M12 4v16",
  "timers": "M12 6a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15zM12 10v4M9 2.5h6",
  "signal": "M4 12h12M12 7l5 5l-5 5M20 5v14",
  "user": "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8zM4 21c1-7 15-7 16 0",
  "add": "M12 5v14M5 12h14",
  "edit": "M4 20l1-5L16 4l4 4L9 19z",
  "delete": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  "run": "M13 3L5 14h6l-1 7l9-11h-6z",
  "retry": "M4 12a8 8 0 1 0 3-6.2L4 9M4 4v5h5",
  "search": "M11 4a7 7 0 1 0 0 14a7 7 0 0 0 0-14zM16 16l5 5",
  "good": circle + "M8 12l3 3l5-6",
  "bad": "M12 4L2 20h20zM12 10v4M12 17h.01",
  "warn": circle + "M12 8v5M12 16h.01",
  "info": circle + "M12 11v5M12 8h.01",
  "idle": circle + "M8 12h8",
  "RUNNING": "M7 5v14l12-7z",
  "SUCCEEDED": "M5 13l4 4L19 7",
  "ACTIVE": "M5 13l4 4L19 7",
  "FAILED": "M6 6l12 12M18 6L6 18",
  "ERROR": "M6 6l12 12M18 6L6 18",
  "TIMED_OUT": circle + "M12 7v5l3 2",
  "CANCELLED": circle + "M6 6l12 12",
  "VETOED": circle + "M8 12h8",
  "SKIPPED": "M5 6l6 6l-6 6M13 6l6 6l-6 6",
  "LOST": "M3 12h5M16 12h5M14 5l-4 14",
  "UNKNOWN": "M8 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M12 20h.01",
  "SUSPENDED": "M9 5v14M15 5v14",
  "PAUSED": "M9 5v14M15 5v14",
  "STANDBY": "M9 5v14M15 5v14",
  "PENDING": circle + "M12 7v5l3 2",
  "COMPLETE": "M6 6h12v12H6z"
}>

<#macro icon name><svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${paths[name]}"/></svg></#macro>

<#macro document title charts=false script="sign-in.js">
<!doctype html>
<html lang="en" data-theme="${theme}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Belfry</title>
  <link rel="icon" href="/assets/logo.svg">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/parts.css">
  <link rel="stylesheet" href="/assets/diagrams.css">
  <script type="module" src="/assets/${script}"></script>
  <#if charts>
  <link rel="stylesheet" href="/assets/uplot.css">
  <script defer src="/assets/uplot.js"></script>
  <script type="module" src="/assets/charts.js"></script>
  </#if>
</head>
<body data-zone="${f.zone}" data-user="${who!}"><#nested></body>
</html>
</#macro>

<#-- With "refresh", in seconds, refresh.js keeps the page up to date. -->
<#macro page title section refresh=0 charts=false>
<@document title charts "pages.js">
<a class="skip" href="#main">Skip to the content</a>
<div class="frame">
  <div class="side"><div>
    <a class="brand" href="/"><img src="/assets/logo.svg" alt=""><span>Belfry<small>Cluster ${cluster}</small></span></a>
    <nav aria-label="Pages">
      <#list ["overview", "attention", "jobs", "grid", "runs", "timers", "calendars", "nodes", "audit"] as name>
      <#if name != "audit" || may.administer>
      <a href="${(name == 'overview')?then('/', '/ui/' + name)}"<#if name == section> aria-current="page"</#if>><@icon name/>${(name == "grid")?then("Dates", name?cap_first)}</a>
      </#if>
      </#list>
    </nav>
    <details class="account">
      <summary><@icon "user"/><span>${who}<span class="small">${role?cap_first} · ${f.formatZone(f.zone)}</span></span></summary>
      <div>
        <@post "/ui/preferences">
          <label>Show times in <input name="zone" value="${f.formatZone(f.zone)}" list="zones" required></label>
          <label>Colours <@select "theme" theme {"system": "As the system", "light": "Light", "dark": "Dark"}/></label>
          <button class="primary">Apply</button>
        </@post>
        <@post "/ui/sign-out"><button>Sign out</button></@post>
      </div>
    </details>
  </div></div>
  <main id="main" tabindex="-1"<#if refresh gt 0> data-refresh="${refresh}"</#if>>
    <div id="stale" data-static hidden><@note "warn"><b>This page is out of date.</b> <span></span></@note></div>
    <div id="restored" data-static hidden><@note "info">The form holds what you typed earlier, which is not saved yet. <a href="${here}" data-discard>Discard it</a></@note></div>
    <#if notice??><div id="notice" data-keep><@note "info">${notice}</@note></div></#if>
    <#nested>
  </main>
</div>
<datalist id="zones"></datalist>
<datalist id="job-names" data-source="/ui/jobs/names"></datalist>
<datalist id="calendar-names" data-source="/ui/calendars/names"></datalist>
</@document>
</#macro>

<#macro timeField label name value="" required=false>
<label class="when">${label} <span class="time-field"><input name="${name}" value="<#if value?has_content>${f.formatTime(value)}</#if>" placeholder="yyyy-mm-dd hh:mm" autocomplete="off"<#if required> required</#if>><input type="datetime-local" tabindex="-1" aria-label="Pick: ${label}"></span></label>
</#macro>

<#macro jobField job><label>Job <input name="job" value="${job}" list="job-names" placeholder="Any" autocomplete="off"></label></#macro>

<#macro reasonField required><label>Reason<#if !required>, if any</#if> <input name="reason" value="${reason!}" placeholder="What you checked or did"<#if required> required</#if>></label></#macro>

<#macro outcomeField><label>Outcome <@select "outcome" "FAILED" {"FAILED": "Failed", "SUCCEEDED": "Succeeded", "CANCELLED": "Cancelled"}/></label></#macro>

<#macro timerState timer><#if timer.paused && timer.state.inProgress><@badge "PAUSED"/><#elseif timer.problem??><@badge "ERROR"/><#elseif timer.state == "FINISHED"><@badge timer.outcome/><#elseif timer.state == "RETRYING"><@badge "TIMED_OUT" "Retrying"/><#else><@badge timer.state/></#if></#macro>

<#macro signalForm action values name>
<section class="card" id="signal">
  <header><h2>Send a signal</h2></header>
  <@post action values here "body">
    <label>Name <input name="signal" value="${name}" required></label>
    <label>Payload, as JSON <textarea name="payload" rows="2" spellcheck="false" placeholder="None"></textarea></label>
    <button><@icon "signal"/>Send</button>
  </@post>
</section>
</#macro>

<#macro origin name noun>
<@note "info">This ${noun} is declared by ${name}. A restart leaves your edit alone, but <#if name?starts_with("file:")><code>belfry apply</code> of that file, or </#if>a change to the declaration replaces it.</@note>
</#macro>

<#macro pager first next label="Older">
<#if first?has_content || next?has_content><footer><span><#nested></span><span class="row"><#if first?has_content><a class="button" href="${first}">First page</a></#if><#if next?has_content><a class="button" href="${next}" rel="next">${label}</a></#if></span></footer></#if>
</#macro>

<#macro attention list actions=false>
<#list list>
<ul class="items">
  <#items as item>
  <li class="${item.tone}" data-key="${item.job!} ${item.runs!item.cause}"><@icon item.tone/>
    <div><a class="name clip" href="${item.link}"><#if item.job??><@key item.job/> · </#if>${item.cause}</a><span class="small clip<#if !actions> one</#if>">${item.detail}</span></div>
    <#if item.time??><time datetime="${item.time}" title="${f.formatTime(item.time)}">${f.formatRelative(item.time)}</time></#if>
    <#if actions && item.runs?? && access.canOperate(item.job)>
    <#assign preview = f.buildLink("/ui/attention/confirm", item.job) + "&cause=" + item.runs + "&action=">
    <span class="row"><a class="button" href="${preview}RETRY">Retry…</a><#if item.runs != "FAILING"><a class="button" href="${preview}SETTLE">Settle…</a></#if></span>
    </#if>
  </li>
  </#items>
</ul>
<#else>
<@empty "good" "All is well" "good">No job is failing, no run awaits an operator, no queue is paused, and all due work has a node.</@empty>
</#list>
</#macro>

<#macro post action values={} back=here class="">
<form method="post" action="${action}"<#if class?has_content> class="${class}"</#if>><@hidden values + {"csrf": csrf, "once": once, "back": back}/><#nested></form>
</#macro>

<#-- The key "once" outlasts refreshes, so that a form which is sent again is recognised. -->
<#macro hidden values><#list values as name, value><input type="hidden" name="${name}" value="${value}"<#if name == "once"> data-static</#if>></#list></#macro>

<#macro select name chosen options>
<select name="${name}"><#list options as value, label><option value="${value}"<#if value == chosen> selected</#if>>${label}</option></#list></select>
</#macro>

<#macro note tone><div class="note ${tone}" role="${(tone == 'bad')?then('alert', 'status')}"><@icon tone/><div><#nested></div></div></#macro>

<#macro empty symbol title tone="idle"><div class="empty ${tone}"><@icon symbol/><h3>${title}</h3><p><#nested></p></div></#macro>

<#macro badge state text=f.formatLabel(state)><span class="badge ${state}"><@icon state?string/>${text}</span></#macro>

<#macro time at><time datetime="${at}" title="${f.formatRelative(at)}">${f.formatTime(at)}</time></#macro>

<#macro key of><#if of.group != "DEFAULT"><span class="soft">${of.group}/</span></#if>${of.name}</#macro>

<#macro job of><a class="name clip" href="${f.buildLink('/ui/job', of)}" title="${of}"><@key of/></a></#macro>

<#macro chart title name source blank every=5000 about="">
<section class="card" data-key="${name}">
  <header><h2>${title}</h2><span>${about}</span></header>
  <figure class="chart" data-static data-chart="${name}" data-source="${source}" data-every="${every}" tabindex="0" aria-label="${title}. The left and right arrow keys read its values.">
    <div class="plot"></div><p class="blank" hidden>${blank}</p><figcaption></figcaption>
  </figure>
</section>
</#macro>

<#macro runState run><#if run.stopping??><@badge "RUNNING" "Stopping"/><#elseif run.outcome == "UNKNOWN" && !run.awaitsOperator><@badge "SKIPPED" "Was unknown"/><#else><@badge run.outcome/></#if></#macro>

<#-- A table of runs. Without "jobs" they are all of one job. -->
<#macro runs list jobs=true current=0>
<table>
  <thead><tr><th class="w-f">Outcome</th><#if jobs><th>Job</th></#if><th class="w-l">Started</th><th class="w-s number">Took</th><#if jobs><th class="w-m">Node</th></#if><th>Detail</th></tr></thead>
  <tbody>
  <#list list as run>
    <tr data-key="${run.id}"<#if run.id == current> aria-current="true"</#if>>
      <td><a href="/ui/runs/${run.id}"><@runState run/></a><#if run.awaitsOperator><span class="small">Needs an operator</span></#if><#if run.attempt gt 1 || run.cause != "SCHEDULE"><span class="small">${f.formatLabel(run.cause)}<#if run.attempt gt 1>, attempt ${run.attempt}</#if></span></#if></td>
      <#if jobs><td class="whole"><a class="name clip" href="/ui/runs/${run.id}" title="${run.job}"><@key run.job/></a><#if run.trigger?? && f.isTimer(run.trigger)><span class="small clip">Timer ${run.trigger.name}</span></#if></td></#if>
      <td data-label="Started"><#local at = run.started!run.ended><@time at/><#if (at.epochSecond - run.scheduled.epochSecond)?abs gt 1><span class="small">for <@time run.scheduled/></span></#if></td>
      <td class="number" data-label="Took"><#if run.started??>${f.formatElapsed(run.started, run.ended!f.now)}</#if></td>
      <#if jobs><td data-label="Node"><#if run.node??><span class="clip soft">${run.node}</span></#if></td></#if>
      <td class="whole"><#if run.shard??><span class="small">${run.shard.describe()?cap_first}</span></#if><#if run.outcome == "RUNNING" && run.progress??><progress value="${run.progress}"></progress> ${(run.progress * 100)?round}%<#elseif (run.error!run.result)??><span class="small clip"><#if run.skippedCount?? && run.skippedCount gt 1>${f.formatCount(run.skippedCount)} occurrences: </#if>${f.getFirstLine(run.error???then(f.formatError(run.outcome, run.error), run.result))}</span><#elseif !jobs && run.node??><span class="small clip">on ${run.node}</span></#if></td>
    </tr>
  </#list>
  </tbody>
</table>
</#macro>

<#macro firings times zone>
<ol class="times"><#list times as at><li><time datetime="${at}">${f.formatTimeInZone(at, zone)}</time><span class="soft">${f.formatRelative(at)}</span></li></#list></ol>
</#macro>
