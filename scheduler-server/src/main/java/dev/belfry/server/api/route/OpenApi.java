package dev.belfry.server.api.route;

import dev.belfry.client.wire.Problem;
import dev.belfry.client.wire.Wire;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the OpenAPI document from the table of routes. */
public final class OpenApi {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  public static JsonNode describe(List<Route> routes) {
    return new OpenApi().document(routes);
  }

  private JsonNode document(List<Route> routes) {
    ObjectNode document = Wire.MAPPER.createObjectNode().put("openapi", "3.1.0");
    document.putObject("info").put("title", "Belfry").put("version", "1");
    document.putArray("servers").addObject().put("url", Wire.BASE);
    document.putArray("security").addObject().putArray("token");
    ObjectNode paths = document.putObject("paths");
    for (Route route : routes) {
      paths
          .withObjectProperty(route.path)
          .set(route.method.toLowerCase(Locale.ROOT), operation(route));
    }
    ObjectNode components = document.putObject("components");
    components
        .putObject("securitySchemes")
        .putObject("token")
        .put("type", "http")
        .put("scheme", "bearer");
    components.set("schemas", schemas.collectComponents());
    return document;
  }

  private ObjectNode operation(Route route) {
    ObjectNode operation = Wire.MAPPER.createObjectNode();
    operation
        .put(
            "operationId",
            route.method.toLowerCase(Locale.ROOT)
                + route.path.replace("{", "by_").replaceAll("\\W+", "_").replaceAll("_$", ""))
        .put("summary", route.summary)
        .put("description", "Needs the role " + route.permission.describeRoles() + ".");
    operation.putArray("tags").add(route.path.split("/", -1)[1]);
    parameters(route, operation.putArray("parameters"));
    if (route.body != null) {
      content(
          operation.putObject("requestBody"),
          route.body == String.class ? "text/plain" : "application/json",
          Wire.type(route.body));
    }
    ObjectNode responses = operation.putObject("responses");
    ObjectNode success =
        responses.putObject(Integer.toString(route.status)).put("description", "Success");
    if (route.reply != null) {
      content(success, "application/json", route.reply);
    }
    if (route.versioned && !route.method.equals("DELETE")) {
      success
          .putObject("headers")
          .putObject("ETag")
          .put("description", "The definition's version")
          .set("schema", text());
    }
    content(
        responses.putObject("default").put("description", "A refusal or failure"),
        Problem.MEDIA_TYPE,
        Wire.type(Problem.class));
    return operation;
  }

  private void parameters(Route route, ArrayNode all) {
    for (Matcher placeholder = PLACEHOLDER.matcher(route.path); placeholder.find(); ) {
      add(all, "path", placeholder.group(1), "Percent-encoded", text()).put("required", true);
    }
    for (Route.Parameter parameter : route.parameters) {
      add(
          all,
          "query",
          parameter.name(),
          parameter.description(),
          schemas.createReference(Wire.type(parameter.type())));
    }
    if (route.mode == Route.Mode.WRITE) {
      add(
          all,
          "header",
          Wire.IDEMPOTENCY_KEY,
          "Sent again within a day, the request takes effect once and gets its first answer",
          text());
      if (route.versioned) {
        add(all, "header", "If-Match", "Go ahead only if this is the current ETag", text());
        add(all, "header", "If-None-Match", "With *, go ahead only if it does not exist", text());
      }
    }
  }

  private static ObjectNode add(
      ArrayNode all, String location, String name, String description, ObjectNode schema) {
    return all.addObject()
        .put("name", name)
        .put("in", location)
        .put("description", description)
        .set("schema", schema);
  }

  private void content(ObjectNode owner, String mediaType, JavaType type) {
    owner.putObject("content").putObject(mediaType).set("schema", schemas.createReference(type));
  }

  private ObjectNode text() {
    return schemas.createReference(Wire.type(String.class));
  }
}
