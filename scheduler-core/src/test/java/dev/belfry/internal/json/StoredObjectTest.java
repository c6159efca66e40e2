package dev.belfry.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Month;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Job data is compared as text, so these are the texts that 0.1.0 stored. */
class StoredObjectTest {
  enum Size {
    SMALL;

    @Override
    public String toString() {
      return "S";
    }
  }

  record Order(String zone, Size size, Month month, int amount) {}

  static final class Invoice {
    final int total;
    final int number;
    String buyer = "b";

    @JsonCreator
    Invoice(@JsonProperty("total") int total, @JsonProperty("number") int number) {
      this.total = total;
      this.number = number;
    }
  }

  private static String encode(Object value) {
    Class<?> test = StoredObjectTest.class;
    return new JobDataCodec(List.of(test.getPackageName()), test.getClassLoader())
        .encode(Map.of("k", value))
        .replace('"', '\'');
  }

  @Test
  void recordComponentsAreSortedAndEnumsAreWrittenByName() {
    assertThat(encode(new Order("a/b", Size.SMALL, Month.MAY, 1)))
        .contains("{'amount':1,'month':'MAY','size':'SMALL','zone':'a/b'}");
  }

  @Test
  void creatorPropertiesPrecedeFields() {
    assertThat(encode(new Invoice(1, 2))).contains("{'number':2,'total':1,'buyer':'b'}");
  }
}
