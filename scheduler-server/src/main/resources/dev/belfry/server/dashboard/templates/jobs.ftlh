<@ui.page "Jobs" "jobs" 5>
<div class="head">
  <div><h1>Jobs</h1></div>
  <#if may.administer><a class="button primary" href="/ui/job/new"><@ui.icon "add"/>New job</a></#if>
</div>
<form class="filters" action="/ui/jobs" role="search">
  <label class="wide">Search <input type="search" name="search" value="${filter.search!}" placeholder="Part of a name or group"></label>
  <label>Group <input name="group" value="${filter.group!}" placeholder="Any"></label>
  <label>Queue <input name="queue" value="${filter.queue!}" placeholder="Any"></label>
  <label>State <@ui.select "state", (filter.state?string)!"" {"": "Any", "ACTIVE": "Not paused", "PAUSED": "Paused, or a trigger is", "RUNNING": "Running", "ATTENTION": "Needs an operator"}/></label>
  <button><@ui.icon "search"/>Filter</button>
  <#if filtered><a class="button quiet" href="/ui/jobs">Clear</a></#if>
</form>
<section class="card" id="jobs">
  <#list rows>
  <table>
    <thead><tr><th>Job</th><th>Schedule</th><th class="w-l">Next run</th><th class="w-l">Recent runs</th><#if may.operate><th class="w-m"><span class="unseen">Actions</span></th></#if></tr></thead>
    <tbody>
    <#items as row>
      <#assign job = row.job.definition, key = job.key, after = job.spec.options.after>
      <tr data-key="${f.encodeKeys([key])}">
        <td class="whole"><@ui.job key/><span class="small clip one">${job.description!job.spec.handler}</span></td>
        <td class="whole"><span class="clip"><#if row.triggers?has_content>${f.describeSchedule(row.triggers[0].definition)}<#elseif after?has_content>After ${after?join(", ")}<#else><span class="soft">Only on demand</span></#if></span><#if row.triggers?size gt 1><span class="small">and more<#if !row.job.paused && row.triggers?filter(one -> one.state == "PAUSED")?has_content>; a trigger is paused</#if></span></#if></td>
        <td data-label="Next run">
          <#if row.running gt 0><@ui.badge "RUNNING", (row.running == 1)?then("Running", f.formatCount(row.running) + " running")/></#if>
          <#if row.job.problem??><@ui.badge "ERROR" "Unreadable"/>
          <#elseif row.job.paused><@ui.badge "PAUSED"/>
          <#elseif row.next??><#if row.next.plusSeconds(5).isBefore(f.now)><@ui.badge "TIMED_OUT" "Due " + f.formatRelative(row.next)/><#elseif row.running == 0>${f.formatRelative(row.next)?cap_first}</#if><span class="small"><@ui.time row.next/></span>
          <#elseif row.triggers?has_content && row.triggers[0].state != "NORMAL"><@ui.badge row.triggers[0].state/>
          <#elseif row.running == 0><span class="soft">${after?has_content?then("After other jobs", "Not scheduled")}</span></#if>
        </td>
        <td data-label="Recent runs"><a class="strip" href="${f.buildLink('/ui/runs', key)}" aria-label="Runs of ${key}, oldest first: <#list row.recent as attempt>${f.formatLabel(attempt.outcome)}<#sep>, <#else>none</#list>"><#list row.recent?size..<recentRunCount as gap><i class="none"></i></#list><#list row.recent as attempt><i class="${attempt.outcome}" title="${f.formatLabel(attempt.outcome)}, ${f.formatTime(attempt.ended)}"></i></#list></a></td>
        <#if may.operate>
        <td class="actions whole"><#if access.canOperate(key)>
          <@ui.post "/ui/jobs/act" {"keys": f.encodeKeys([key])} here "row">
            <button class="quiet" name="action" value="RUN" title="Run now" aria-label="Run ${key} now"><@ui.icon "run"/></button>
            <#if row.job.paused><button class="quiet" name="action" value="RESUME" title="Resume" aria-label="Resume ${key}"><@ui.icon "RUNNING"/></button>
            <#else><button class="quiet" name="action" value="PAUSE" title="Pause" aria-label="Pause ${key}"><@ui.icon "PAUSED"/></button></#if>
            <#if access.canAdminister(key)><a class="button quiet" href="${f.buildLink('/ui/jobs/confirm', key)}&amp;action=DELETE&amp;back=${here?url}" title="Delete" aria-label="Delete ${key}"><@ui.icon "delete"/></a></#if>
          </@ui.post>
        </#if></td>
        </#if>
      </tr>
    </#items>
    </tbody>
  </table>
  <#else>
    <#if filtered><@ui.empty "search" "No job matches"><#if next??>None of the ${f.formatCount(searched)} jobs that were searched does. Search further, or name a group.<#else>Try fewer filters, or <a href="/ui/jobs">see all jobs</a>.</#if></@ui.empty>
    <#else><@ui.empty "jobs" "No jobs yet"><#if may.administer><a href="/ui/job/new">Create one here</a>, apply<#else>Apply</#if> a jobs file with <code>belfry apply</code>, or schedule one from your application.</@ui.empty></#if>
  </#list>
  <#if rows?has_content || next??>
  <footer>
    <span class="row">
      <#if may.operate && rows?has_content>All that match:
      <#list {"RUN": "Run now", "PAUSE": "Pause", "RESUME": "Resume", "DELETE": "Delete"} as action, label><#if action != "DELETE" || may.administer><a class="button" href="${confirm}${filtered?then("&", "?")}action=${action}">${label}…</a></#if></#list>
      <#else>${f.formatCount(rows?size, "job")} on this page</#if>
    </span>
    <span class="row">
      <#if cut && rows?has_content>${f.formatCount(searched)} jobs were searched.</#if>
      <#if first??><a class="button" href="${first}">First page</a></#if>
      <#if next??><a class="button" href="${next}" rel="next">${cut?then("Search further", "Next page")}</a></#if>
    </span>
  </footer>
  </#if>
</section>

</@ui.page>
