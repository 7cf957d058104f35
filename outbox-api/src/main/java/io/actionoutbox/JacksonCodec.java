package io.actionoutbox;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;

/**
 * Stores payloads as JSON through Jackson 2, which the application or its server must provide.
 *
 * @param <T> the payload type
 */
public final class JacksonCodec<T> implements PayloadCodec<T> {
  private final Class<T> type;
  private final ObjectWriter writer;
  private final ObjectReader reader;

  private JacksonCodec(ObjectMapper mapper, Class<T> type) {
    this.type = type;
    this.writer = mapper.writer();
    this.reader = mapper.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  /**
   * A codec with the Jackson modules on the class path. It writes times in ISO-8601, keeps their
   * zones, and ignores properties that {@code type} no longer has.
   *
   * @throws IllegalStateException if Jackson is absent
   */
  public static <T> JacksonCodec<T> of(Class<T> type) {
    try {
      return new JacksonCodec<>(DefaultMapper.INSTANCE, type);
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "JacksonCodec needs Jackson, which this application cannot see. Add"
              + " com.fasterxml.jackson.core:jackson-databind to it, or use JsonbCodec",
          e);
    }
  }

  /** A codec with the application's own mapper, as it is configured now. */
  public static <T> JacksonCodec<T> of(ObjectMapper mapper, Class<T> type) {
    return new JacksonCodec<>(mapper, type);
  }

  @Override
  public String encode(T payload) throws IOException {
    return writer.writeValueAsString(type.cast(payload));
  }

  @Override
  public T decode(String text, int handlerVersion) throws IOException {
    return reader.readValue(text);
  }

  private static final class DefaultMapper {
    static final ObjectMapper INSTANCE =
        new ObjectMapper()
            .registerModules(ObjectMapper.findModules(JacksonCodec.class.getClassLoader()))
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  }
}
