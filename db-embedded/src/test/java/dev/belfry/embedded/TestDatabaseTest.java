package dev.belfry.embedded;

import static dev.belfry.embedded.Sql.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class TestDatabaseTest {
  @Test
  void aCreatedDatabaseIsEmptyAndIsDroppedOnClose() throws SQLException {
    query(TestDatabase.shared().dataSource(), "CREATE TABLE only_in_shared ()");
    TestDatabase newHome = TestDatabase.create();
    assertThat(query(newHome.dataSource(), "SELECT to_regclass('only_in_shared')")).isNull();

    newHome.close();
    TestDatabase.shared().close();

    assertThatThrownBy(() -> query(newHome.dataSource(), "SELECT 1"))
        .hasMessageContaining("does not exist");
    assertThat(query(TestDatabase.shared().dataSource(), "SELECT count(*) FROM only_in_shared"))
        .isEqualTo("0");
  }
}
