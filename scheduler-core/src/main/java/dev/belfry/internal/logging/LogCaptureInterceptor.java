package dev.belfry.internal.logging;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * A Logback appender that copies each event to the log of the run that the MDC names. So it also
 * gets the events of other threads to which a job has passed its MDC.
 */
public final class LogCaptureInterceptor extends UnsynchronizedAppenderBase<ILoggingEvent>
    implements JobInterceptor {
  /** The MDC key of the run's id. */
  public static final String RUN_KEY = "run";

  /** Belfry's own lines repeat what history holds. */
  private static final Pattern OWN_LOGGERS =
      Pattern.compile("dev\\.belfry\\.(runs|(\\w+\\.)?internal\\..*)");

  private final LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
  private final Map<String, ExecutionInvocation> executions = new ConcurrentHashMap<>();

  public LogCaptureInterceptor() {
    setContext(logback);
    setName("belfry-run-log");
  }

  @Override
  public void interceptExecution(ExecutionInvocation execution) {
    // Logback stops and detaches every appender when it is reconfigured.
    if (!isStarted()) {
      attach();
    }
    String runId = Long.toString(execution.runId());
    executions.put(runId, execution);
    try {
      execution.proceed();
    } finally {
      executions.remove(runId);
    }
  }

  /** Logback ignores an appender that is attached already. */
  private void attach() {
    logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(this);
    start();
  }

  public void detach() {
    logback.getLogger(Logger.ROOT_LOGGER_NAME).detachAppender(this);
  }

  @Override
  protected void append(ILoggingEvent event) {
    String runId = MDC.get(RUN_KEY);
    ExecutionInvocation execution = runId == null ? null : executions.get(runId);
    if (execution != null && !OWN_LOGGERS.matcher(event.getLoggerName()).matches()) {
      execution.log(formatEvent(event));
    }
  }

  private static String formatEvent(ILoggingEvent event) {
    String logger = event.getLoggerName();
    IThrowableProxy failure = event.getThrowableProxy();
    return event.getLevel()
        + " "
        + logger.substring(logger.lastIndexOf('.') + 1)
        + " "
        + event.getFormattedMessage()
        + (failure == null ? "" : "\n" + ThrowableProxyUtil.asString(failure).stripTrailing());
  }
}
