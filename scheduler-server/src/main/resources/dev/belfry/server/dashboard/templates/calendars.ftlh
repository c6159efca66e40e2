<@ui.page "Calendars" "calendars">
<div class="head"><div><h1>Calendars</h1><p>A trigger that follows a calendar skips, or moves off, the days that it excludes.</p></div></div>
<div class="split">
  <section class="card">
    <#list calendars>
    <table>
      <thead><tr><th>Calendar</th><th>Excludes</th><th class="w-l">Zone</th></tr></thead>
      <tbody>
      <#items as one>
        <tr>
          <td class="whole"><a class="name clip" href="/ui/calendar?name=${one.name?url}">${one.name}</a><#if one.layers[0].description??><span class="small clip">${one.layers[0].description}</span></#if></td>
          <td class="whole"><span class="clip">${f.describeExclusions(one)}</span></td>
          <td class="soft">${f.formatZone(one.layers[0].zone)}</td>
        </tr>
      </#items>
      </tbody>
    </table>
    <@ui.pager "" next!"" "Next page"/>
    <#else>
    <@ui.empty "calendars" "No calendars yet">A calendar holds weekends, holidays and the weekend days that are worked.</@ui.empty>
    </#list>
  </section>
  <#if may.administerCluster>
  <section class="card">
    <header><h2>New calendar</h2></header>
    <@ui.post "/ui/calendar/create" {} here "body">
      <label>Name <input name="name" required></label>
      <label>Zone <input name="zone" value="${f.formatZone(f.zone)}" list="zones" required></label>
      <fieldset><legend>Weekend</legend><div class="row"><#list weekdays as day><label class="check"><input type="checkbox" name="weekend" value="${day}"<#if day?index gt 4> checked</#if>>${f.formatLabel(day)[0..2]}</label></#list></div></fieldset>
      <button class="primary"><@ui.icon "add"/>Create</button>
    </@ui.post>
  </section>
  </#if>
</div>
</@ui.page>
