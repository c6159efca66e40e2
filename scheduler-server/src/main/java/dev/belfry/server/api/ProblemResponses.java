package dev.belfry.server.api;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.client.wire.Problem;
import dev.belfry.client.wire.Wire;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Maps exceptions to {@code application/problem+json} responses. */
public final class ProblemResponses {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemResponses.class);
  private static final int MAX_DETAIL_LENGTH = 4_000;

  private ProblemResponses() {}

  /** Maps the exceptions of {@code handler}. The dashboard's routes render their own errors. */
  static Handler wrap(Handler handler) {
    return http -> {
      try {
        handler.handle(http);
      } catch (RuntimeException e) {
        send(e, http);
      }
    };
  }

  private static void send(Exception failure, Context http) {
    Problem problem = toProblem(failure, http);
    if (problem.status() == 401) {
      http.header("WWW-Authenticate", "Bearer realm=\"belfry\"");
    } else if (problem.status() == 503) {
      http.header("Retry-After", "1");
    }
    http.status(problem.status()).contentType(Problem.MEDIA_TYPE).result(Wire.write(problem));
  }

  private static Problem toProblem(Exception failure, Context http) {
    String detail = String.valueOf(Limits.truncate(failure.getMessage(), MAX_DETAIL_LENGTH));
    if (failure instanceof BelfryException refusal) {
      return toProblem(toHttpStatus(refusal.reason()), refusal.reason(), detail);
    }
    if (failure instanceof HttpResponseException refusal) {
      int status = refusal.getStatus();
      return toProblem(
          status,
          status == 401 ? BelfryException.Reason.DENIED : BelfryException.Reason.INVALID,
          detail);
    }
    if (failure instanceof IllegalArgumentException) {
      return new Problem(
          Problem.BAD_VALUE, "Bad Request", 400, detail, BelfryException.Reason.INVALID);
    }
    LOG.error("{} {} failed", http.method(), http.path(), failure);
    return toProblem(
        500, BelfryException.Reason.UNAVAILABLE, "The server failed; its log has the cause");
  }

  private static Problem toProblem(int status, BelfryException.Reason reason, String detail) {
    String type = "urn:belfry:problem:" + TextNormalizer.formatConstant(reason);
    return new Problem(type, HttpStatus.forStatus(status).getMessage(), status, detail, reason);
  }

  /** The HTTP status of a refusal. */
  public static int toHttpStatus(BelfryException.Reason reason) {
    return switch (reason) {
      case INVALID -> 400;
      case DENIED -> 403;
      case NOT_FOUND -> 404;
      case EXISTS, CONFLICT, FENCED -> 409;
      case STALE -> 412;
      case UNAVAILABLE -> 503;
    };
  }
}
