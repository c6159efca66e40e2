package dev.belfry.spring.internal.boot;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class JacksonVersionCheckTest {
  @Test
  void aLinkageErrorNamesThePropertyToSet() {
    assertThatIllegalStateException()
        .isThrownBy(() ->
            JacksonVersionCheck.requireLinkage(() -> {
              throw new NoSuchMethodError("getWriteTypeIdForDefaultImpl");
            }))
        .withMessageContaining("jackson-bom.version")
        .withCauseInstanceOf(NoSuchMethodError.class);
  }
}
