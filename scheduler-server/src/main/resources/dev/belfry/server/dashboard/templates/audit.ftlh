<@ui.page "Audit log" "audit">
<div class="head"><div><h1>Audit log</h1><p>Every change made through the dashboard, the API or the command line, newest first.</p></div></div>
<form class="filters" action="/ui/audit" role="search">
  <label class="wide">Search <input type="search" name="search" value="${search!}" placeholder="Part of who, action or what"></label>
  <@ui.jobField job!""/>
  <button><@ui.icon "search"/>Filter</button>
  <#if job?? || search??><a class="button quiet" href="/ui/audit">Clear</a></#if>
</form>
<section class="card">
  <#list rows>
  <table class="top">
    <thead><tr><th class="w-l">When</th><th class="w-m">Who</th><th class="w-s">Action</th><th class="w-l">Job</th><th>What</th></tr></thead>
    <tbody>
    <#items as row>
      <#assign entry = row.entry>
      <tr>
        <td class="soft"><@ui.time entry.time/></td>
        <td>${entry.actor}</td>
        <td class="name">${entry.action?cap_first}</td>
        <td><#if row.job??><@ui.job row.job/></#if></td>
        <td class="whole">
          <#if row.link??><a href="${row.link}">${entry.subject}</a><#else>${entry.subject}</#if>
          <#if entry.before?? || entry.after??>
          <details><summary class="soft">Before and after</summary>
            <div class="stack"><#list {"Before": entry.before!"", "After": entry.after!""} as label, state><#if state?has_content><div><span class="small">${label}</span><pre tabindex="0">${f.formatMessage(f.formatAsYaml(state))}</pre></div></#if></#list></div>
          </details>
          </#if>
        </td>
      </tr>
    </#items>
    </tbody>
  </table>
  <#else>
  <#if job?? || search??><@ui.empty "search" "No change matches">Try fewer filters<#if next??>, or search older entries</#if>.</@ui.empty>
  <#else><@ui.empty "audit" "No changes yet">Each will be listed with who made it, when, and the state before and after.</@ui.empty></#if>
  </#list>
  <@ui.pager first!"" next!""/>
</section>
</@ui.page>
