package dev.belfry.spring.tutorial;

import dev.belfry.RunContext;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.springframework.jdbc.core.simple.JdbcClient;

public class InvoiceJob implements Job {
  private final JdbcClient jdbc;

  public InvoiceJob(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public void execute(JobExecutionContext context) {
    RunContext run = RunContext.of(context);
    String sql =
        "UPDATE shop_order SET invoice_date = ? WHERE state = 'PAID' AND invoice_date IS NULL";
    int orderCount = jdbc.sql(sql).param(run.businessDate()).update();
    run.log("Invoiced " + orderCount + " orders");
  }
}
