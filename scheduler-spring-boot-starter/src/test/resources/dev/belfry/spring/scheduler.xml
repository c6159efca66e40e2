<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd">
  <bean id="ledger" class="dev.belfry.spring.QuartzBeansTest$Ledger"/>
  <bean id="closeBooks" class="org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean">
    <property name="targetObject" ref="ledger"/>
    <property name="targetMethod" value="close"/>
    <property name="arguments" value="savings"/>
    <property name="concurrent" value="false"/>
  </bean>
  <bean id="books" class="org.springframework.scheduling.quartz.SchedulerFactoryBean">
    <property name="schedulerName" value="${spring.quartz.scheduler-name}"/>
    <property name="dataSource" ref="dataSource"/>
    <property name="transactionManager" ref="transactionManager"/>
    <property name="triggers">
      <bean class="org.springframework.scheduling.quartz.SimpleTriggerFactoryBean">
        <property name="name" value="hourly"/>
        <property name="jobDetail" ref="closeBooks"/>
        <property name="repeatInterval" value="3600000"/>
      </bean>
    </property>
  </bean>
</beans>
