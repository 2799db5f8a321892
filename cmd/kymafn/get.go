package main

type getCmd struct{}
