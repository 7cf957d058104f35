package io.actionoutbox;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.lang.reflect.Modifier;

/**
 * Stores payloads as JSON through the server's JSON-B. The payload type must be public.
 *
 * @param <T> the payload type
 */
public final class JsonbCodec<T> implements PayloadCodec<T> {
  private final Jsonb jsonb;
  private final Class<T> type;

  private JsonbCodec(Jsonb jsonb, Class<T> type) {
    this.jsonb = jsonb;
    this.type = type;
  }

  /**
   * A codec with JSON-B's default configuration.
   *
   * @throws IllegalArgumentException if {@code type} is not public
   * @throws IllegalStateException if JSON-B is absent
   */
  public static <T> JsonbCodec<T> of(Class<T> type) {
    Require.that(
        Modifier.isPublic(type.getModifiers()),
        "JSON-B cannot read " + type.getName() + ": make it public");
    try {
      return new JsonbCodec<>(DefaultJsonb.INSTANCE, type);
    } catch (NoClassDefFoundError | ExceptionInInitializerError e) {
      throw new IllegalStateException(
          "JsonbCodec needs JSON-B, which this application cannot see. Enable it in the server (in"
              + " a unit test, add org.eclipse:yasson), or use JacksonCodec",
          e);
    }
  }

  @Override
  public String encode(T payload) {
    return jsonb.toJson(type.cast(payload));
  }

  @Override
  public T decode(String text, int handlerVersion) {
    return jsonb.fromJson(text, type);
  }

  /** Shared, because a dependent producer builds its codec again for every injection. */
  private static final class DefaultJsonb {
    static final Jsonb INSTANCE = JsonbBuilder.create();
  }
}
