apiVersion: v2
name: saltern
description: A shared pool of Saltern password hashing daemons
type: application
version: 0.1.1
appVersion: 0.1.1
