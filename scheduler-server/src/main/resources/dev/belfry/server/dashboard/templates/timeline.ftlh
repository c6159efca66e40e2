<section class="card" id="timeline">
  <header><h2>Timeline</h2><span><@ui.time timeline.start/>, over ${f.formatElapsed(timeline.start, timeline.end)}</span></header>
  <#list timeline.shardCounts><div class="body"><div class="row">Shards: <#items as state, count><@ui.badge state, f.formatCount(count) + " " + f.formatLabel(state)?lower_case/></#items></div></div></#list>
  <ol class="timeline">
    <#list timeline.spans as span>
    <li class="${span.state}<#if span.nested> nested</#if>" data-key="${span.run!} ${span.label}"<#if (span.run!0) == (run.id)!-1> aria-current="true"</#if>>
      <div><#if span.run??><a class="name" href="/ui/runs/${span.run}">${span.label}</a><#else><span class="name">${span.label}</span></#if><span class="small clip">${span.detail}</span></div>
      <span><@ui.badge span.state/></span>
      <svg aria-hidden="true"><#if span.start??><#assign left = timeline.getPosition(span.start)><rect x="${left}%" width="${[timeline.getPosition(span.end) - left, 1]?max}%" height="100%" rx="3"><title>${f.formatTime(span.start)}</title></rect></#if></svg>
      <span class="soft number"><#if span.start??>${f.formatElapsed(span.start, span.end)}</#if></span>
      <#if span.json??><details><summary class="soft">Result</summary><pre tabindex="0">${f.formatAsYaml(span.json)}</pre></details></#if>
    </li>
    </#list>
  </ol>
  <#if run??><@ui.pager (shardOffset gt 0)?then("/ui/runs/" + run.id, "") timeline.nextShardOffset???then("/ui/runs/" + run.id + "?shards=" + timeline.nextShardOffset, "") "More shards"/></#if>
</section>
