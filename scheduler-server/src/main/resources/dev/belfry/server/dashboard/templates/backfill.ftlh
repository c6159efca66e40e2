<#assign jobPage = f.buildLink("/ui/job", trigger.job), zone = trigger.timing.plan.zone>
<@ui.page "Backfill" "jobs">
<div class="head"><div><a class="crumb" href="${jobPage}">← The job</a><h1>Backfill <@ui.key trigger.job/>?</h1><p>${f.describeSchedule(trigger)}, from <@ui.time from/> to <@ui.time to/></p></div></div>
<section class="card prompt">
  <#if !lastMissing??>
  <@ui.empty "idle" "Nothing to backfill">
    <#if scheduledCount gt 0>The range has ${f.formatCount(scheduledCount, "occurrence")}, and each has succeeded, is in progress or awaits an operator.
    <#elseif from.isAfter(f.now)>The range is in the future.
    <#elseif to.isBefore(trigger.timing.start)>The trigger has no occurrence in this range. It starts at <@ui.time trigger.timing.start/>, and only a cron schedule has times before its start.
    <#else>The trigger has no occurrence in this range that it has already passed. It starts at <@ui.time trigger.timing.start/>.</#if>
  </@ui.empty>
  <#else>
  <header><h2>${f.formatCount(count, "occurrence")} will run, oldest first</h2><#if scheduledCount gt count + repeatCount><span>${f.formatCount(scheduledCount - count - repeatCount)} succeeded, in progress or awaiting an operator</span></#if></header>
  <div class="body" id="times"><@ui.firings times zone/><#if count gt times?size><span class="small">and ${f.formatCount(count - times?size)} more</span></#if></div>
  <@ui.post "/ui/job/backfill" {"keys": f.encodeKeys([trigger.key]), "from": from, "to": lastMissing, "plan": plan, "force": force?then("on", "")} jobPage "body">
    <#if repeatCount gt 0>
    <@ui.note "warn"><b>${f.formatCount(repeatCount, "occurrence")} left out.</b> These days have already succeeded, at a time of day that the schedule no longer has.<@ui.firings repeats zone/></@ui.note>
    <label class="check"><input type="checkbox" name="repeat"<#if count == 0> required</#if>> Run these days a second time</label>
    </#if>
    <div class="row spread"><a class="button" href="${jobPage}" data-discard>Cancel</a><button class="primary">Backfill</button></div>
  </@ui.post>
  </#if>
</section>
</@ui.page>
