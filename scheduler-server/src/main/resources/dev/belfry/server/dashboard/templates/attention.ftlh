<@ui.page "Needs attention" "attention" 5>
<div class="head"><div><h1>Needs attention</h1><p>By job and cause, the most urgent first.</p></div></div>
<section class="card flush" id="attention"><@ui.attention items true/></section>
</@ui.page>
