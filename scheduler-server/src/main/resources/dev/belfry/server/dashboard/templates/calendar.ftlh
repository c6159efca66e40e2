<#assign name = calendar.definition.name, self = "/ui/calendar?name=" + name?url + "&year=" + year>
<@ui.page name "calendars">
<div class="head">
  <div><a class="crumb" href="/ui/calendars">← Calendars</a><h1>${name}</h1><p>Excludes: ${f.describeExclusions(calendar.definition)} · ${f.formatZone(zone)} <#if calendar.definition.findLastCoveredDate()??>· covers dates through ${f.formatDate(calendar.definition.findLastCoveredDate())} </#if>· version ${calendar.version}</p></div>
  <div class="row">
    <button form="year" data-repeatable name="show" value="${year - 1}" aria-label="Show ${year - 1}">←</button><h2>${year}</h2><button form="year" data-repeatable name="show" value="${year + 1}" aria-label="Show ${year + 1}">→</button>
  </div>
</div>
<#if may.administerCluster && calendar.origin??><@ui.origin calendar.origin "calendar"/></#if>
<#if stale><@ui.note "warn">Someone else has changed this calendar. Your days are now shown on top of version ${calendar.version}: check them before you save.</@ui.note></#if>
<div class="split" id="editor">
  <form class="card" id="year" action="/ui/calendar" autocomplete="off"<#if may.administerCluster> method="post" data-preview="/ui/calendar"</#if>>
    <@ui.hidden {"name": name, "year": year, "version": calendar.version} + may.administerCluster?then({"once": once, "back": self}, {})/>
    <#list otherYearChanges as choice><input type="hidden" name="day" value="${choice}"></#list>
    <div class="body"><div class="year">
      <#list months as month>
      <fieldset>
        <legend>${f.formatLabel(month.month)}</legend>
        <div class="days">
          <#list weekdays as day><abbr title="${f.formatLabel(day)}">${f.formatLabel(day)[0..1]}</abbr></#list>
          <#list 0..<month.blanks as blank><span></span></#list>
          <#list month.days as day><label class="day ${day.kind?lower_case}<#if day.today> today</#if>"><input type="checkbox" name="day" value="${day.choice}" aria-label="${f.formatDate(day.date)}: ${day.kind.label()}"<#if day.chosen> checked</#if><#if day.fixed || !may.administerCluster> disabled</#if>><span>${day?counter}</span></label></#list>
        </div>
      </fieldset>
      </#list>
    </div></div>
    <footer><ul class="row key"><#list {"off": "Weekend or other rule", "holiday": "Holiday", "worked": "Worked weekend day", "changed": "Not saved yet"} as kind, label><li><span class="day ${kind}" aria-hidden="true"><span>8</span></span>${label}</li></#list></ul></footer>
  </form>
  <div class="stack pinned">
    <#if may.administerCluster>
    <div aria-live="polite"><section class="card" id="changes">
      <#list choices>
      <header><h2>${f.formatCount(choices?size, "day")} to change</h2></header>
      <ul class="items scrolls"><#items as choice><li><div>${f.formatDate(choice.date)}</div><@ui.badge choice.off?then("CANCELLED", "ACTIVE") choice.off?then("Day off", "Working day")/></li></#items></ul>
      <header><h2>Firings that would change</h2></header>
      <ul class="items scrolls">
        <#list effects as effect>
        <li><div><@ui.job effect.job/><#list {"No longer": effect.dropped, "Newly": effect.added} as label, times><#list times[0..*3] as at><span class="small">${label} ${f.formatTimeInZone(at, effect.zone)}</span></#list><#if times?size gt 3><span class="small">and ${f.formatCount(times?size - 3)}<#if effect.capped> or</#if> more</span></#if></#list></div></li>
        <#else>
        <li class="soft">No future firing would change.</li>
        </#list>
        <#if !complete><li class="soft">Not every trigger was checked, as there are many.</li></#if>
      </ul>
      <footer>
        <a class="button" href="${self}" data-discard>Discard</a>
        <button class="primary" form="year" formaction="/ui/calendar/save">Save</button>
      </footer>
      <#else>
      <@ui.empty "edit" "Choose days to change">Click a day to make it a holiday or a working day, or use the arrow keys and the space bar. You will see which firings change before you save.</@ui.empty>
      </#list>
    </section></div>
    </#if>
    <section class="card">
      <header><h2>Followed by</h2></header>
      <ul class="items">
        <#list referencingTriggers[0..*8] as trigger><li><div><@ui.job trigger.definition.job/><span class="small">${f.describeSchedule(trigger.definition)}</span></div></li><#else><li class="soft">No trigger follows this calendar.</li></#list>
        <#if referencingTriggers?size gt 8><li class="soft">and others</li></#if>
      </ul>
      <#if may.administerCluster && !referencingTriggers?has_content><footer><details><summary>Delete this calendar…</summary><@ui.post "/ui/calendar/delete" {"name": name}><button class="danger"><@ui.icon "delete"/>Delete it for good</button></@ui.post></details></footer></#if>
    </section>
  </div>
</div>
</@ui.page>
