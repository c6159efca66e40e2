package dev.belfry.client.wire;

import static java.util.Objects.requireNonNullElse;

import com.ethlo.time.ITU;
import dev.belfry.client.document.Durations;
import dev.belfry.client.document.JobDocument;
import dev.belfry.client.document.TriggerDocument;
import dev.belfry.internal.json.Json;
import dev.belfry.model.Applied;
import dev.belfry.model.Attempt;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.RunStep;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.StepWrite;
import dev.belfry.time.Cursor;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.StdConvertingDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.StdDelegatingSerializer;
import tools.jackson.databind.ser.std.ToStringSerializer;
import tools.jackson.databind.type.TypeFactory;
import tools.jackson.databind.util.Converter;

/** Where the model's records look different on the wire than in the database. */
final class WireModule {
  /** The nominal time is left out where it is the due time, as it mostly is. */
  record Progress(
      @Nullable Instant due, @Nullable Instant nominal, @Nullable Instant previous, long count) {
    static Progress of(Cursor cursor) {
      Instant nominal = Objects.equals(cursor.nominal(), cursor.due()) ? null : cursor.nominal();
      return new Progress(cursor.due(), nominal, cursor.previous(), cursor.count());
    }

    Cursor toModel() {
      return new Cursor(nominal == null ? due : nominal, due, previous, count);
    }
  }

  /** Jobs and triggers are in their wire form here too. Calendars have only one form. */
  record Difference(
      Kind kind, Key key, @RawJson @Nullable String before, @RawJson @Nullable String after) {
    static Difference of(Applied.Diff diff) {
      return new Difference(
          diff.kind(),
          diff.key(),
          toWire(diff.kind(), diff.before()),
          toWire(diff.kind(), diff.after()));
    }

    Applied.Diff toModel() {
      return new Applied.Diff(kind, key, toStored(before), toStored(after));
    }

    private static @Nullable String toWire(Kind kind, @Nullable String stored) {
      return stored == null || kind == Kind.CALENDAR
          ? stored
          : Wire.text(Json.read(stored, Wire.definitionOf(kind)));
    }

    private @Nullable String toStored(@Nullable String wire) {
      return wire == null || kind == Kind.CALENDAR
          ? wire
          : Json.write(Wire.read(wire.getBytes(StandardCharsets.UTF_8), Wire.definitionOf(kind)));
    }
  }

  record FullKey(@Nullable String group, String name) {}

  interface RawData {
    @RawJson
    String data();
  }

  interface ResultData {
    @RawJson
    String savedData();
  }

  interface StepResult {
    @JsonValueText
    String result();
  }

  interface AuditStates {
    @RawJson
    String before();

    @RawJson
    String after();
  }

  final SimpleModule module = new SimpleModule();

  /** Each type that travels as another. */
  final Map<Class<?>, Class<?>> wireTypes = new HashMap<>();

  WireModule() {
    addConversion(
        JobDefinition.class, JobDocument.class, JobDocument::of, job -> job.toModel(null));
    addConversion(
        TriggerDefinition.class,
        TriggerDocument.class,
        TriggerDocument::of,
        trigger -> trigger.toModel(null, WireModule::refuseMissingStart));
    addConversion(Cursor.class, Progress.class, Progress::of, Progress::toModel);
    addConversion(Applied.Diff.class, Difference.class, Difference::of, Difference::toModel);
    module.setMixInAnnotation(JobDocument.class, RawData.class);
    module.setMixInAnnotation(TriggerDocument.class, RawData.class);
    module.setMixInAnnotation(Attempt.class, RawData.class);
    module.setMixInAnnotation(StoredTimer.class, RawData.class);
    module.setMixInAnnotation(AttemptResult.class, ResultData.class);
    module.setMixInAnnotation(RunStep.class, StepResult.class);
    module.setMixInAnnotation(StepWrite.class, StepResult.class);
    module.setMixInAnnotation(AuditEntry.class, AuditStates.class);
    module.addDeserializer(Key.class, new KeyReader());
    // Jackson would take a bare number as seconds, whatever its writer meant.
    addTextParser(
        Instant.class,
        WireModule::parseInstant,
        "a time with its offset, such as 2030-01-31T09:00:00Z");
    addTextParser(
        Duration.class,
        WireModule::parseDuration,
        "an ISO-8601 duration such as PT30S, or a number with its unit such as 30s");
    addTextParser(
        Durations.UnitCount.class,
        Durations::parseUnitCount,
        "a whole number of one unit, such as \"1 month\"");
    module.addSerializer(Durations.UnitCount.class, ToStringSerializer.instance);
  }

  /**
   * A signed year, as in {@link Instant#MAX}, is outside RFC 3339 and so outside the fast parser.
   */
  private static Instant parseInstant(String text) {
    return text.startsWith("+") || text.startsWith("-")
        ? Instant.parse(text)
        : ITU.parseDateTime(text).toInstant();
  }

  /** Only the ISO-8601 form may be negative or have fractions of a millisecond. */
  private static Duration parseDuration(String text) {
    return text.startsWith("P") ? Duration.parse(text) : Durations.parsePeriod(text);
  }

  private static Instant refuseMissingStart() {
    throw new IllegalArgumentException("The field \"start\" is missing");
  }

  private <M, W> void addConversion(
      Class<M> model, Class<W> wire, Function<M, W> out, Function<W, M> in) {
    wireTypes.put(model, wire);
    module.addSerializer(model, new StdDelegatingSerializer(new Conversion<>(model, wire, out)));
    module.addDeserializer(
        model, new StdConvertingDeserializer<>(new Conversion<>(wire, model, in)));
  }

  private <T> void addTextParser(Class<T> type, Function<String, T> parser, String expected) {
    module.addDeserializer(
        type,
        new ValueDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) {
            try {
              return parser.apply(in.getString());
            } catch (DateTimeException | IllegalArgumentException e) {
              throw new IllegalArgumentException("expected " + expected, e);
            }
          }
        });
  }

  private record Conversion<A, B>(Class<A> from, Class<B> to, Function<A, B> function)
      implements Converter<A, B> {
    @Override
    public B convert(DeserializationContext context, A value) {
      return function.apply(value);
    }

    @Override
    public B convert(SerializationContext context, A value) {
      return function.apply(value);
    }

    @Override
    public JavaType getInputType(TypeFactory types) {
      return types.constructType(from);
    }

    @Override
    public JavaType getOutputType(TypeFactory types) {
      return types.constructType(to);
    }
  }

  /** A key is an object, or just a name in the default group. */
  private static final class KeyReader extends ValueDeserializer<Key> {
    @Override
    public Key deserialize(JsonParser in, DeserializationContext context) {
      if (!in.hasToken(JsonToken.VALUE_STRING)) {
        FullKey key = context.readValue(in, FullKey.class);
        return new Key(requireNonNullElse(key.group(), Key.DEFAULT_GROUP), key.name());
      }
      if (in.getString().contains("/")) {
        throw new IllegalArgumentException(
            "a slash may be part of a name or follow a group, so write the key as {\"group\": ..., \"name\": ...}");
      }
      return Key.of(in.getString());
    }
  }
}
