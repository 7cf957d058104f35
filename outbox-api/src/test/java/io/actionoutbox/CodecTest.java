package io.actionoutbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

public class CodecTest {

  public record Invoice(
      String customerName,
      long number,
      BigDecimal total,
      Instant at,
      LocalDate day,
      OffsetDateTime due,
      ZonedDateTime reminder,
      List<String> lines) {}

  public record Customer(String customerName) {}

  private static final Invoice INVOICE =
      new Invoice(
          "Zoë \"😀\"\n\0",
          Long.MAX_VALUE,
          new BigDecimal("10.10"),
          Instant.parse("2027-03-28T01:30:00.123456789Z"),
          LocalDate.of(2027, 2, 28),
          OffsetDateTime.parse("2027-03-28T02:30+05:45"),
          ZonedDateTime.parse("2027-03-28T03:30+02:00[Europe/Berlin]"),
          List.of("a", ""));

  static List<PayloadCodec<Invoice>> codecs() {
    return List.of(JacksonCodec.of(Invoice.class), JsonbCodec.of(Invoice.class));
  }

  @ParameterizedTest
  @MethodSource("codecs")
  void eachCodecReadsWhatEitherWrote(PayloadCodec<Invoice> reader) throws Exception {
    for (PayloadCodec<Invoice> writer : codecs()) {
      assertThat(reader.decode(writer.encode(INVOICE), 1)).isEqualTo(INVOICE);
    }
  }

  @ParameterizedTest
  @MethodSource("codecs")
  void brokenTextDoesNotDecode(PayloadCodec<Invoice> codec) {
    for (String text : List.of("", "{\"number\":", "{\"number\":\"many\"}")) {
      assertThatThrownBy(() -> codec.decode(text, 1), text).isInstanceOf(Exception.class);
    }
  }

  @Test
  void aPropertyThatTheTypeNoLongerHasIsIgnored() throws Exception {
    String text = JacksonCodec.of(Invoice.class).encode(INVOICE);

    assertThat(JacksonCodec.of(Customer.class).decode(text, 1).customerName())
        .isEqualTo(INVOICE.customerName());
    assertThat(JsonbCodec.of(Customer.class).decode(text, 1).customerName())
        .isEqualTo(INVOICE.customerName());
  }

  record Hidden(String name) {}

  @Test
  void aTypeThatJsonbCannotSeeIsRefusedWhenItsCodecIsMade() throws Exception {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonbCodec.of(Hidden.class))
        .withMessageContaining("public");
    assertThat(JacksonCodec.of(Hidden.class).encode(new Hidden("a"))).isEqualTo("{\"name\":\"a\"}");
  }

  @Test
  void anApplicationsOwnMapperIsUsed() throws Exception {
    ObjectMapper mapper =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    assertThat(JacksonCodec.of(mapper, Customer.class).encode(new Customer("a")))
        .isEqualTo("{\"customer_name\":\"a\"}");
  }

  @ParameterizedTest
  @CsvSource({"JacksonCodec, jackson-databind", "JsonbCodec, yasson"})
  void aCodecWhoseLibraryIsAbsentNamesTheFix(String name, String fix) throws Exception {
    URL[] apiAlone = {Outbox.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader =
        new URLClassLoader(apiAlone, ClassLoader.getPlatformClassLoader())) {
      Class<?> codec = loader.loadClass("io.actionoutbox." + name);

      assertThatIllegalStateException()
          .isThrownBy(
              () ->
                  MethodHandles.publicLookup()
                      .findStatic(codec, "of", MethodType.methodType(codec, Class.class))
                      .invoke(String.class))
          .withMessageContaining(fix);
    }
  }
}
