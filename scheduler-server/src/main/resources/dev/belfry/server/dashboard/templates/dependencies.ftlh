<section class="card" id="dependencies">
  <header><h2>Dependencies</h2><span>each job runs after those on its left<#if graph.truncated>; open one to see more</#if></span></header>
  <div class="diagram" tabindex="0">
    <svg width="${graph.width}" height="${graph.height}" role="group" aria-label="Dependencies">
      <marker id="arrow" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L6 3L0 6z"/></marker>
      <#list graph.edges as edge><path class="edge" d="${edge.path}" marker-end="url(#arrow)"><title>${edge.downstream} runs after ${edge.upstream}</title></path></#list>
      <#list graph.nodes as node>
      <foreignObject x="${node.x}" y="${node.y}" width="${node.width}" height="${node.height}" data-key="${node.job}">
        <a class="node ${node.outcome!'idle'}" href="${f.buildLink('/ui/job', node.job)}" title="${node.job}"<#if node.job?string == key?string> aria-current="true"</#if>><span class="name clip one">${(node.job.group == key.group)?then(node.job.name, node.job)}</span><span><#if node.outcome??><@ui.icon node.outcome?string/> ${f.formatLabel(node.outcome)}<#else>No run yet</#if></span></a>
      </foreignObject>
      </#list>
    </svg>
  </div>
</section>
