package dev.belfry.server.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the bytes of literals are checked: nothing is resolved or connected to. */
class MetadataAddressesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.0.1",
        "fe80::1",
        "febf::1",
        "::169.254.0.1",
        "64:ff9b::169.254.0.1",
        "100.100.100.200",
        "64:ff9b::100.100.100.200",
        "64:ff9b:1::100.100.100.200",
        "100.96.0.96",
        "168.63.129.16",
        "192.0.0.192",
        "fd00:ec2::254",
        "fd00:ec2::23",
        "fd20:ce::254",
        "fd00:c1::a9fe:a9fe",
        "fd00:a9fe:a9fe::1",
        "fd00:42::42"
      })
  void containsMetadataAddresses(String literal) {
    assertThat(MetadataAddresses.contains(InetAddress.ofLiteral(literal))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "::1",
        "10.0.0.1",
        "169.255.0.1",
        "100.100.100.201",
        "a9fe::1",
        "2001:db8::169.254.0.1",
        "fd00:ec3::254",
        "fd20:ce::255",
        "253.0.14.194"
      })
  void excludesOtherAddresses(String literal) {
    assertThat(MetadataAddresses.contains(InetAddress.ofLiteral(literal))).isFalse();
  }

  @Test
  void containsAMappedAddressThatWasNotConvertedToIpv4() throws UnknownHostException {
    byte[] bytes = HexFormat.of().parseHex("00000000000000000000ffff646464c8");
    assertThat(MetadataAddresses.contains(Inet6Address.getByAddress(null, bytes, -1))).isTrue();
  }
}
